import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';

describe.concurrent.each(await findEngines())('a queue over shards on $name', (engine) => {
  let server, deployment;
  beforeAll(async () => {
    server = await engine.start();
    deployment = await deployOn(engine.protocol, [server], {
      rules: spreadRules({ job: 'id' }, 2),
    });
    const jobs = Array.from({ length: 8 }, (_, id) => `(${id}, ${(id * 3) % 8})`);
    await queryOnce(
      engine,
      deployment.subject,
      'CREATE TABLE job (id int PRIMARY KEY, due int)',
      `INSERT INTO job VALUES ${jobs}`,
    );
  });
  afterAll(async () => {
    await deployment.stop();
    await server.kill();
  });

  test('SKIP LOCKED gives each worker the next rows, and locks no others', async () => {
    const taken = [];
    const workers = await Promise.all([1, 2, 3, 4].map(() => engine.connect(deployment.subject)));
    for (const worker of workers) {
      await worker.query('BEGIN');
      const sql = 'SELECT due FROM job WHERE due > 0 ORDER BY due LIMIT 3 FOR UPDATE SKIP LOCKED';
      taken.push((await worker.query(sql)).flat());
    }
    const free = await queryOnce(
      engine,
      deployment.subject,
      'SELECT due FROM job ORDER BY due LIMIT 1 FOR UPDATE NOWAIT',
    );
    for (const worker of workers) worker.close();
    expect([...taken, free.flat()]).toEqual([[1, 2, 3], [4, 5, 6], [7], [], [0]]);
  });
});
