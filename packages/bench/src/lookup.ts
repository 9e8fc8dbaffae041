import { deployOn, fourShards, queryOnce, rowsMoved, type Engine } from '@shardloom/e2e';
import { median } from './tools.ts';

const rules = fourShards([
  { name: 't_user', column: 'id' },
  { name: 't_visit', column: 'id' },
]);
const users = 100_003;
const lookup =
  'SELECT u.name, v.id FROM t_user u JOIN t_visit v ON v.user_id = u.id WHERE u.id = 7';

/** One shard's quarter of the ids below a million. */
function visits(shard: number): string {
  const numbers = Array.from({ length: 500 }, (_, n) => `SELECT ${n} AS n`).join(' UNION ALL ');
  const id = `(2000 * a.n + 4 * b.n + ${shard})`;
  return `INSERT INTO t_visit_${shard} SELECT ${id}, ${id} % ${users} FROM (${numbers}) a, (${numbers}) b ORDER BY 1`;
}

/** Joins one user to a million visits, on a column that is not their sharding key. */
export async function lookupJoin(engine: Engine, rounds: number): Promise<object> {
  const server = await engine.start();
  try {
    const it = await deployOn(engine.protocol, [server], { rules, relayed: true });
    const client = await engine.connect(it.subject);
    await client.query('CREATE TABLE t_user (id int PRIMARY KEY, name varchar(20))');
    await client.query('CREATE TABLE t_visit (id int PRIMARY KEY, user_id int)');
    await client.query("INSERT INTO t_user VALUES (6, 'amy'), (7, 'bob'), (8, 'cat'), (11, 'dan')");
    for (const [at, source] of it.shards.entries())
      await queryOnce(engine, source, visits(at), visits(at + 2));
    await client.query('CREATE INDEX by_user ON t_visit (user_id)');

    const [[stored] = []] = await client.query('SELECT count(*) FROM t_visit');
    const returned = (await client.query(lookup)).length;
    const moved = await rowsMoved(engine, it, () => client.query(lookup));
    const times: number[] = [];
    for (let round = 0; round < rounds; round++) {
      const start = performance.now();
      await client.query(lookup);
      times.push(performance.now() - start);
    }
    client.close();
    await it.stop();
    // The one more is the user.
    if (returned === 0 || moved !== returned + 1) process.exitCode = 1;
    return { visits: Number(stored), returned, moved, ms: Math.round(median(times)) };
  } finally {
    await server.stop();
  }
}
