import { describe, expect, test } from 'vitest';
import { findEngines } from '../../src/engines.ts';
import { fourShards } from '../../src/rules.ts';
import { rowsMoved } from '../../src/traffic.ts';
import { values } from '../layouts.ts';
import { useDeployment } from '../servers.ts';

const rules = fourShards([
  { name: 't_user', column: 'id' },
  { name: 't_visit', column: 'id' },
]);
const fixture = [
  'CREATE TABLE t_user (id int PRIMARY KEY, name varchar(20))',
  'CREATE TABLE t_visit (id int PRIMARY KEY, user_id int, page varchar(20))',
  'CREATE INDEX by_user ON t_visit (user_id)',
  `INSERT INTO t_user VALUES ${values(201, (n) => [n, `'user ${n}'`])}`,
  `INSERT INTO t_visit VALUES ${values(2010, (n) => [n, 1 + (n % 201), `'page ${n % 7}'`])}`,
];

describe.each(await findEngines())('the rows that leave the shards of $name', (engine) => {
  const it = useDeployment(engine, { rules, fixture, relayed: true });

  const moved = (sql) => rowsMoved(engine, it, () => it.same(sql));

  test.each([
    'SELECT u.name, v.page FROM t_user u JOIN t_visit v ON v.user_id = u.id WHERE u.id = 7',
    'SELECT u.name, v.page FROM t_user u LEFT JOIN t_visit v ON v.user_id = u.id WHERE u.id = 7',
    'SELECT u.name, v.page FROM t_visit v RIGHT JOIN t_user u ON v.user_id = u.id WHERE u.id = 7',
    'SELECT name, (SELECT max(page) FROM t_visit v WHERE v.user_id = u.id) FROM t_user u WHERE id = 7',
    'SELECT page FROM t_visit WHERE user_id IN (SELECT id FROM t_user WHERE id = 7)',
  ])('are those that match a point lookup: %s', async (sql) => {
    // One user and ten visits.
    expect(await moved(sql)).toSatisfy((rows) => rows > 0 && rows <= 11);
  });

  test('are few along a chain of twenty tables, whose orders the server does not all try', async () => {
    const joins = Array.from(
      { length: 19 },
      (_, n) => `JOIN t_visit v${n + 1} ON v${n + 1}.id = v${n}.user_id`,
    );
    expect(await moved(`SELECT v19.page FROM t_visit v0 ${joins.join(' ')} WHERE v0.id = 7`)).toBe(
      20,
    );
  });

  test.each([
    'SELECT count(*) FROM (SELECT v.id AS id, v.page AS page FROM t_visit v WHERE v.user_id > 3) AS anon_1',
    'SELECT count(*) FROM (SELECT * FROM (SELECT id, page FROM t_visit) a ORDER BY page) b',
    'SELECT count(*) FROM (SELECT DISTINCT id, page FROM t_visit) subquery',
    'SELECT count(*) + 1 FROM (SELECT 1 AS one FROM t_visit) subquery_for_count',
    'WITH counted AS (SELECT id FROM t_visit WHERE user_id > 3) SELECT count(*) FROM counted',
    ...(engine.protocol === 'postgresql'
      ? ['SELECT COUNT(*) FROM (SELECT t_visit.id FROM t_visit WHERE 1=1 OFFSET 0) AS sub']
      : []),
  ])('are one for each shard under a wrapped count: %s', async (sql) => {
    expect(await moved(sql)).toBe(4);
  });
});
