import { describe, expect, test } from 'vitest';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';
import { useDeployment } from '../servers.ts';

const rules = spreadRules({ t: 'k' }, 2);
const fixture = [
  'CREATE TABLE t (k int PRIMARY KEY, n int, m int, w varchar(5))',
  "INSERT INTO t VALUES (0, 5, -7, 'a'), (1, -2147483648, 2, NULL), (2, NULL, 1, 'b'), (3, 5, -1, 'c')",
];

const engines = (await findEngines()).filter(({ protocol }) => protocol === 'mysql');

// A plan decides the width of a computed column. A changed node stands in for that, since it is certain.
describe.each(engines)('integers of several widths in binary rows, on $name', (engine) => {
  const it = useDeployment(engine, { rules, fixture });
  const onSecond = (sql) => queryOnce(engine, it.shards[1], sql);

  test('keep the type that the plan has given them in a federated query', async () => {
    const federated = [
      'SELECT min(m) OVER (), m FROM t',
      'SELECT DISTINCT w, CASE WHEN k = 1 THEN m ELSE k END, n FROM t WHERE n IN (SELECT k + 2 FROM t)',
    ];
    for (const sql of federated)
      expect(await it.judge.compare(sql, [], { anyPlan: true }), sql).toMatchObject({
        kind: 'same',
      });
  });

  test('are merged, and one that is too large is an error', async () => {
    await onSecond('ALTER TABLE t_1 MODIFY n bigint, MODIFY m tinyint');
    await it.same('SELECT * FROM t WHERE k > $1', [-1]);
    await it.same('SELECT * FROM t WHERE k > $1 ORDER BY n, m', [-1]);
    await it.same('SELECT n, min(m) FROM t WHERE k > $1 GROUP BY n ORDER BY n', [-1]);

    await onSecond('UPDATE t_1 SET n = 2147483648');
    const verdict = await it.judge.compare('SELECT n FROM t WHERE k > ?', [-1]);
    expect(verdict.explanation).toMatch(/disagree on the type of column "n"/);
  });
});
