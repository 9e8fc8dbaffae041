import { afterAll, beforeAll, expect } from 'vitest';
import { deployOn } from '../src/deployment.ts';
import { openJudge } from '../src/judge.ts';
import { sharedServer as mysqlServer } from './mysql/shop.ts';
import { sharedServer as postgresServer } from './shop.ts';

export const serverOf = ({ name }) =>
  name === 'postgresql' ? postgresServer() : mysqlServer(name);

/** A deployment for the enclosing suite, on any engine, beside a plain database. */
export function useDeployment(engine, { fixture = [], ...options }) {
  const it = {
    /** Both must succeed, with the same answer. Parameters are written `$1`, in order. */
    async same(sql, params) {
      const text = engine.protocol === 'mysql' ? sql.replace(/\$\d+/g, '?') : sql;
      expect(await it.judge.compare(text, params), sql).toEqual({ kind: 'same', failed: false });
    },
  };
  beforeAll(async () => {
    Object.assign(it, await deployOn(engine.protocol, [await serverOf(engine)], options));
    it.judge = await openJudge(engine.protocol, it);
    for (const sql of fixture) await it.same(sql);
  });
  afterAll(async () => {
    await it.judge?.close();
    await it.stop?.();
  });
  return it;
}
