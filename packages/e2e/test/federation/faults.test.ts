import { generatedFixture } from '@shardloom/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { generatedLayouts } from '../../src/generated/layouts.ts';
import { serverOf } from '../servers.ts';
import { mended, refused } from './faults.ts';

const engines = (await findEngines()).filter(({ protocol }) => protocol === 'mysql');

describe.each(engines)('faults of $name', (engine) => {
  let deployment;
  beforeAll(async () => {
    const rules = generatedLayouts['databases and tables'];
    deployment = await deployOn('mysql', [await serverOf(engine)], { rules });
    for (const side of [deployment.subject, deployment.reference])
      await queryOnce(engine, side, ...generatedFixture(engine.name, 8005));
  });
  afterAll(() => deployment.stop());

  test.each(mended[engine.name])('%s', async (sql, soundly = sql) => {
    const expected = await queryOnce(engine, deployment.reference, soundly);
    expect(await queryOnce(engine, deployment.subject, sql)).toEqual(expected);
  });

  test.each(refused[engine.name])('refuses %s', (sql, reason) =>
    expect(queryOnce(engine, deployment.subject, sql)).rejects.toThrow(reason),
  );
});
