// But for the fault, the shards could run these by themselves.
const staleOnShards = [
  [
    'SELECT id, (SELECT sum(DISTINCT c.id) FROM t_copied c WHERE c.k = l.k HAVING count(*) < 1) FROM t_left l ORDER BY 1',
    'SELECT id, NULL FROM t_left ORDER BY 1',
  ],
  [
    'SELECT count(*) FROM t_left l WHERE (SELECT count(DISTINCT c.id) FROM t_copied c WHERE c.k = l.k HAVING count(*) < 1) = 0',
    'SELECT count(*) FROM t_left l WHERE NOT EXISTS (SELECT 1 FROM t_copied c WHERE c.k = l.k)',
  ],
  ...['LIMIT 1', 'LOCK IN SHARE MODE'].map((tail) => [
    `SELECT id, (SELECT sum(DISTINCT c.id) FROM t_copied c WHERE c.k = l.k HAVING count(*) < 1 ${tail}) FROM t_left l ORDER BY 1`,
    'SELECT id, NULL FROM t_left ORDER BY 1',
  ]),
];

/** A query, and where one plain database gets it wrong too, the same question in words that it gets right. */
export const mended = {
  mariadb: [
    ...staleOnShards,
    [
      'SELECT count(*) FROM (SELECT a.n, max(a.n) OVER () FROM (SELECT w, n FROM t_left) a WHERE (a.n, a.n) NOT IN (SELECT n, id FROM t_left)) x',
      'SELECT count(*) FROM t_left a WHERE (a.n, a.n) NOT IN (SELECT n, id FROM t_left)',
    ],
    // The shards could run these.
    ...[
      'b.k NOT IN (SELECT c.id FROM t_copied c WHERE c.w = b.w)',
      'NOT EXISTS (SELECT 1 FROM t_copied c WHERE c.s = b.s AND c.id = b.k)',
    ].map((test) =>
      ['*', 'k, a.id, a.n, a.d, a.w, a.t, a.s, b.id, b.w, b.s'].map(
        (items) =>
          `SELECT ${items} FROM t_left a JOIN t_copied b USING (k) WHERE ${test} ORDER BY b.id, a.id`,
      ),
    ),
    // These stars cannot be written out.
    ...[
      ['t_right a JOIN t_left b USING (n), t_sparse c', 'a.id, b.id, c.id'],
      ['(SELECT n, k + 1 FROM t_right) a NATURAL JOIN t_left b', 'b.id, 2'],
    ].map(([from, order]) => [
      `SELECT * FROM ${from} WHERE b.id IN (SELECT id FROM t_left) ORDER BY ${order}`,
    ]),
    ...[
      'b.k NOT IN (SELECT c.id FROM t_left c WHERE c.d = b.d)',
      'NOT EXISTS (SELECT 1 FROM t_left c WHERE c.d = b.d AND c.id = b.k)',
    ].map((test) => [
      `SELECT * FROM t_sparse a JOIN t_left b USING (k) WHERE ${test} ORDER BY b.id, a.id`,
      `SELECT k, a.id, a.n, b.id, b.n, b.d, b.w, b.t, b.s FROM t_sparse a JOIN t_left b USING (k) WHERE ${test} ORDER BY b.id, a.id`,
    ]),
    [
      'SELECT DISTINCT count(*) + 1 FROM t_left a JOIN t_copied b USING (w) GROUP BY a.id ORDER BY 1',
      'SELECT DISTINCT count(a.id) + 1 FROM t_left a JOIN t_copied b USING (w) GROUP BY a.id ORDER BY 1',
    ],
    [
      'SELECT v.k FROM v_joined v GROUP BY v.k HAVING v.k <= (SELECT min(id) FROM t_left WHERE n = v.k) ORDER BY 1',
      'SELECT DISTINCT v.k FROM v_joined v WHERE v.k <= (SELECT min(id) FROM t_left WHERE n = v.k) ORDER BY 1',
    ],
    [
      'SELECT * FROM (SELECT DISTINCT count(*) FROM t_left GROUP BY d WITH ROLLUP HAVING d > 1) d ORDER BY 1',
      'SELECT DISTINCT count(*) FROM t_left WHERE d > 1 GROUP BY d ORDER BY 1',
    ],
    [
      'SELECT DISTINCT count(*) + 1 FROM t_left a JOIN t_left b USING (w) GROUP BY a.id ORDER BY 1',
      'SELECT DISTINCT count(a.id) + 1 FROM t_left a JOIN t_left b USING (w) GROUP BY a.id ORDER BY 1',
    ],
    [
      'SELECT left(group_concat(a.w ORDER BY a.w), 40) AS c FROM t_left a JOIN t_left b ON a.k = b.k GROUP BY a.s HAVING count(*) IN (SELECT id FROM t_left) ORDER BY 1',
      'SELECT left(group_concat(a.w ORDER BY a.w), 40) AS c FROM t_left a JOIN t_left b ON a.k = b.k GROUP BY a.s HAVING count(*) <= 14 ORDER BY 1',
    ],
    [
      'SELECT id FROM t_right r WHERE d NOT IN (SELECT sum(DISTINCT p.d) FROM t_plain p WHERE r.k = k) ORDER BY 1',
      'SELECT id FROM t_right r WHERE d <> (SELECT sum(DISTINCT p.d) FROM t_plain p WHERE r.k = k) ORDER BY 1',
    ],
    [
      'SELECT id FROM t_right r WHERE d IN (SELECT count(DISTINCT p.d) + 1 FROM t_plain p WHERE r.k = k) IS TRUE ORDER BY 1',
      'SELECT id FROM t_right r WHERE d = (SELECT count(DISTINCT p.d) + 1 FROM t_plain p WHERE r.k = k) ORDER BY 1',
    ],
    [
      'SELECT (SELECT id FROM t_left INTERSECT SELECT DISTINCT k FROM t_right ORDER BY 1 DESC LIMIT 1) AS n',
      'SELECT max(id) FROM t_left WHERE id IN (SELECT k FROM t_right)',
    ],
    [
      'WITH w AS (SELECT * FROM t_left WHERE k NOT IN (SELECT id FROM t_left)) SELECT a.id, sum(a.k) OVER (PARTITION BY b.n) FROM w a JOIN w b ON a.k = b.k ORDER BY 1, 2',
      'WITH w AS (SELECT * FROM t_left WHERE k NOT IN (SELECT id FROM t_left) LIMIT 99) SELECT a.id, sum(a.k) OVER (PARTITION BY b.n) FROM w a JOIN w b ON a.k = b.k ORDER BY 1, 2',
    ],
    [
      'SELECT r.id FROM t_right r JOIN t_copied c ON c.s = r.s AND c.s <=> r.s JOIN v_totals v ON r.k = v.k ORDER BY 1',
    ],
  ],
  mysql: [
    ...staleOnShards,
    ...['t_copied', 't_right', 't_keyed'].flatMap((table) =>
      ['', 'WHERE a.id > 0 OR a.n = 1'].map((where) => {
        const all = `SELECT a.t, a.id FROM t_left a JOIN LATERAL (SELECT b.w FROM ${table} b WHERE b.k = a.k AND b.k > 2 ORDER BY b.id LIMIT 1) l ON TRUE ${where}`;
        return [all, `SELECT * FROM (${all} LIMIT 99) x`].map(
          (sql) => `${sql} ORDER BY 1, 2 LIMIT 2`,
        );
      }),
    ),
    [
      'SELECT a.id FROM t_left a GROUP BY a.id HAVING (a.id, a.id) IN (SELECT a.id, a.id AS again FROM t_left) ORDER BY 1',
    ],
    [
      'WITH c (a, b) AS (SELECT l.id, r.id FROM t_left l JOIN t_right r ON r.n = l.id ORDER BY 1, 2 LIMIT 3) SELECT * FROM (SELECT a, sum(b) FROM c GROUP BY a WITH ROLLUP) x ORDER BY 1',
    ],
    [
      'SELECT k FROM (SELECT k FROM (SELECT count(*) AS k FROM t_left) a GROUP BY k WITH ROLLUP) b WHERE k <> 4',
      'SELECT count(*) FROM t_left',
    ],
    ...[
      ['', 't_keyed b JOIN (SELECT max(n) AS n FROM t_left) c ON b.n = c.n'],
      ['', 't_keyed b JOIN (SELECT 2) c (n) ON b.n = c.n'],
      ['', 't_keyed b JOIN (SELECT n FROM t_left ORDER BY n DESC LIMIT 1) c USING (n)'],
      ['WITH c AS (SELECT max(n) AS n FROM t_left) ', 't_keyed b JOIN c ON b.n = c.n'],
    ].flatMap(([common, from]) => {
      const count = `SELECT count(*) * 9999 FROM ${from} WHERE b.k = a.k`;
      const where = (test) => `${common}SELECT id FROM t_left a WHERE ${test} ORDER BY 1`;
      return [`ANY (${count})`, `(${count} LIMIT 1)`].map((bound) =>
        [bound, `(${count})`].map((it) => where(`a.d <= ${it}`)),
      );
    }),
    ['SELECT * FROM (SELECT concat(w, count(*)) FROM t_left GROUP BY w WITH ROLLUP) d ORDER BY 1'],
    [
      'SELECT b.c FROM t_left a JOIN (SELECT k, id, coalesce(n, 1) AS c FROM t_left) b ON a.n = b.k GROUP BY b.c HAVING b.c = count(*) OR b.c < 4 ORDER BY 1',
      'SELECT c FROM (SELECT coalesce(b.n, 1) AS c, count(*) AS m FROM t_left a JOIN t_left b ON a.n = b.k GROUP BY 1 LIMIT 99) g WHERE c = m OR c < 4 ORDER BY 1',
    ],
    [
      'SELECT count(*) FROM t_left WHERE EXISTS (SELECT 3 FROM t_left GROUP BY d INTERSECT (SELECT id FROM t_left ORDER BY 1 LIMIT 6))',
      'SELECT count(*) FROM t_left',
    ],
    [
      'SELECT DISTINCT count(*), min(n + 0) FROM t_left GROUP BY k HAVING k < 1 ORDER BY 1, 2',
      'SELECT DISTINCT count(*), min(n + 0) FROM t_left WHERE k < 1 GROUP BY k ORDER BY 1, 2',
    ],
    [
      'SELECT DISTINCT sum(k) + 1 FROM t_left GROUP BY id HAVING sum(d) > 1 ORDER BY 1',
      'SELECT DISTINCT * FROM (SELECT sum(k) + 1 FROM t_left GROUP BY id HAVING sum(d) > 1) d ORDER BY 1',
    ],
    [
      'SELECT id, (SELECT min(b.id) FROM t_copied b LEFT JOIN t_copied c USING (k), t_copied p WHERE b.w = a.w) FROM t_left a ORDER BY 1',
      'SELECT id, (SELECT min(b.id) FROM t_copied b WHERE b.w = a.w) FROM t_left a ORDER BY 1',
    ],
    ['SELECT DISTINCT count(*) FROM t_left GROUP BY d HAVING sum(d) > 1 ORDER BY 1'],
    [
      'SELECT id, (SELECT min(b.id) FROM t_left b LEFT JOIN t_copied c USING (k), t_plain p WHERE b.w = a.w) FROM t_left a ORDER BY 1',
      'SELECT id, (SELECT min(b.id) FROM t_left b WHERE b.w = a.w) FROM t_left a ORDER BY 1',
    ],
    [
      'SELECT DISTINCT count(*) + 1, max(a.k) AS n, min(b.k) AS n FROM t_left a JOIN t_right b ON b.id = a.k GROUP BY a.d, b.w HAVING sum(a.d) > 1 ORDER BY count(*) + 1 DESC, 2, 3',
      'SELECT DISTINCT * FROM (SELECT count(*) + 1, max(a.k), min(b.k) FROM t_left a JOIN t_right b ON b.id = a.k GROUP BY a.d, b.w HAVING sum(a.d) > 1) d ORDER BY 1 DESC, 2, 3',
    ],
    [
      'SELECT (SELECT sum(DISTINCT c.id) FROM t_copied c WHERE c.k = l.k HAVING count(*) < 1) FROM t_left l JOIN t_right r ON r.n = l.id',
      'SELECT NULL FROM t_left l JOIN t_right r ON r.n = l.id',
    ],
    [
      "SELECT a.id, b.id FROM t_left a LEFT JOIN t_right r ON r.id = a.k JOIN (SELECT * FROM t_left LIMIT 99) b ON a.s = b.s AND b.s BETWEEN 'BOB' AND 'Bob ' ORDER BY 1, 2",
      "SELECT a.id, b.id FROM t_left a JOIN t_left b ON a.s = b.s AND b.s IN ('BOB', 'Bob ') ORDER BY 1, 2",
    ],
    ["SELECT count(*) FROM t_left a JOIN t_left b ON a.s = b.s AND a.s BETWEEN 'BOB' AND 'Bob '"],
    ['SELECT id FROM t_left WHERE k NOT IN (SELECT nullif(1, 1) FROM t_right)'],
    ['SELECT id FROM t_left WHERE id NOT IN (SELECT id FROM t_left EXCEPT SELECT 2)', 'SELECT 2'],
    [
      'SELECT * FROM (SELECT id FROM t_plain EXCEPT SELECT nullif(id, id) FROM t_left) d ORDER BY 1',
      'SELECT id FROM t_plain ORDER BY 1',
    ],
    [
      'SELECT count(*) FROM (SELECT nullif(id, id), 1 FROM t_left INTERSECT (SELECT id - 1, 1 FROM t_plain ORDER BY 1 LIMIT 3) EXCEPT SELECT 9, 9) d',
      'SELECT 0',
    ],
    [
      'SELECT 0 AS n, 0 UNION ALL (SELECT count(*) AS n, avg(id) AS n FROM t_left GROUP BY d ORDER BY 1, 2 LIMIT 6)',
    ],
    [
      'SELECT id FROM t_left WHERE id IN (SELECT a.id FROM t_left a JOIN t_left b ON b.w = a.w INTERSECT ALL SELECT id FROM t_left) ORDER BY 1',
      'SELECT id FROM t_left WHERE w IS NOT NULL ORDER BY 1',
    ],
    [
      'SELECT * FROM (SELECT l.n FROM t_left l RIGHT JOIN (SELECT min(k) AS k FROM t_copied WHERE id IN (SELECT id + 9 FROM t_left)) m ON l.k = m.k GROUP BY l.n WITH ROLLUP) d',
      'SELECT NULL UNION ALL SELECT NULL',
    ],
    [
      'SELECT id FROM t_left WHERE t = (SELECT max(t) FROM t_left GROUP BY d WITH ROLLUP ORDER BY 1 DESC LIMIT 1) ORDER BY 1',
    ],
    [
      'SELECT s.k, (SELECT s.k FROM t_left a, t_left b GROUP BY a.d ORDER BY k LIMIT 1) AS n FROM t_sparse s GROUP BY s.k ORDER BY 1',
    ],
  ],
};

export const refused = {
  mariadb: [
    [
      'SELECT * FROM t_left a JOIN t_copied b USING (k), t_copied e WHERE b.k NOT IN (SELECT c.id FROM t_copied c WHERE c.w = b.w) ORDER BY b.id, a.id',
      'columns that share a name',
    ],
    [
      'SELECT id FROM t_left WHERE EXISTS (SELECT min(1) OVER () FROM t_keyed GROUP BY s HAVING count(*) = 40)',
      'HAVING beside a window',
    ],
    [
      'SELECT (SELECT DISTINCT count(*) FROM t_left WHERE n = r.k GROUP BY d HAVING sum(d) > 99) FROM t_right r',
      'with HAVING, in a correlated subquery',
    ],
    [
      'SELECT rank() OVER (ORDER BY l.k), sum(DISTINCT v.n) FROM v_totals v JOIN t_left l USING (k) GROUP BY l.k HAVING l.k <= count(*)',
      'HAVING beside a window',
    ],
    [
      'SELECT 1 FROM t_left a GROUP BY a.t HAVING a.t = (SELECT a.t FROM t_left b WHERE b.t = a.t ORDER BY 1 LIMIT 1)',
      'a subquery in HAVING that selects a column',
    ],
    [
      'SELECT (SELECT DISTINCT id FROM t_right UNION SELECT n FROM t_keyed WHERE k = c.k ORDER BY 1 LIMIT 1, 1) FROM t_copied c',
      'LIMIT over a set operation that has SELECT DISTINCT',
    ],
  ],
  mysql: [
    [
      'SELECT concat(a.w, count(*)) FROM t_left a JOIN t_right b ON a.n = b.n GROUP BY a.w WITH ROLLUP',
      'both an aggregate and a column',
    ],
    [
      'SELECT count(*) FROM t_copied c LEFT JOIN LATERAL (SELECT c.k, r.id FROM t_right r WHERE c.id = r.n) l USING (k)',
      'a derived table that selects a column',
    ],
    [
      'SELECT a.k FROM t_left a GROUP BY a.k HAVING 1 IN (SELECT id FROM (SELECT id FROM t_right r WHERE r.n = a.k) d)',
      'a derived table in HAVING',
    ],
    [
      'SELECT DISTINCT count(*), max(sum(DISTINCT d)) OVER () FROM t_left GROUP BY w',
      'SELECT DISTINCT with a window',
    ],
    [
      "SELECT DISTINCT 'amy', count(*) FROM t_left GROUP BY d HAVING d > 1 UNION SELECT w, k FROM t_left",
      'selects a string',
    ],
  ],
};
