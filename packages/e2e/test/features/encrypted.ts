import { encryptors, sharded } from './rig.ts';

// Every plaintext has "zq" in it, with a sign after it that no ciphertext has.

const part = (name, encryptor) => `{ name: ${name}, encryptorName: ${encryptor} }`;
const phone = `phone: { cipher: ${part('phone_cipher', 'aes')}, assistedQuery: ${part('phone_assisted', 'md5')}, likeQuery: ${part('phone_like', 'like')} }`;
const email = `email: { cipher: ${part('email', 'gcm')}, assistedQuery: ${part('email_hmac', 'hmac')}, likeQuery: ${part('email_like', 'like')} }`;

export const encryptRule = `
  - !ENCRYPT
    tables:
      t_user:
        columns:
          ${phone}
          ${email}
          secret: { cipher: ${part('secret_cipher', 'gcm')} }
      t_call:
        columns:
          ${phone}
          ${email}
          note: { cipherColumn: note_cipher, encryptorName: other }
      t_line:
        columns:
          ${phone}
      t_later:
        columns:
          ${phone}
${encryptors}
`;

export const shardingRule = sharded({ t_user: 'id', t_call: 'id' });

export const fixture = [
  'CREATE TABLE t_user (id int PRIMARY KEY, phone varchar(20), name varchar(20), email varchar(40), secret varchar(10))',
  "CREATE TABLE t_call (id int PRIMARY KEY, phone varchar(20), email varchar(40), note varchar(20) NOT NULL DEFAULT 'zq-none')",
  'CREATE TABLE t_line (id int PRIMARY KEY, phone varchar(20) UNIQUE, n int)',
  'CREATE TABLE t_plain (id int PRIMARY KEY, word varchar(20))',
  'CREATE INDEX by_email ON t_user (email)',
  `INSERT INTO t_user VALUES (1, 'zq-1234', 'amy', 'zq-amy@x.org', 'zq-s'), (2, 'zq-1235', 'bob', 'zq-Bob@x.org', NULL),
     (3, NULL, 'cy', NULL, ''), (4, 'zq-1234', 'di', 'zq-amy@x.org', 'zq-t'), (5, 'zq-中国😀', NULL, 'zq-50%_[''x', 'zq-é'), (6, '', 'ed', '', NULL)`,
  "INSERT INTO t_call (id, phone, email) VALUES (10, 'zq-1234', 'zq-Bob@x.org'), (11, 'zq-9', 'zq-amy@x.org'), (13, NULL, NULL), (15, 'zq-1235', 'zq-amy@x.org')",
  "INSERT INTO t_line VALUES (1, 'zq-1234', 0), (2, 'zq-77', 0)",
  "INSERT INTO t_plain VALUES (1, 'one')",
];

const forBoth = (template) => [template('phone', 'zq-1234'), template('email', 'zq-amy@x.org')];

export const queries = [
  'SELECT * FROM t_user',
  'SELECT * FROM t_user WHERE id = 5',
  'SELECT u.*, c.* FROM t_user u JOIN t_call c ON c.id = u.id + 10',
  'SELECT phone AS p, u.email, (secret) FROM t_user u ORDER BY id DESC LIMIT 3',
  'SELECT id FROM t_user WHERE secret IS NULL',
  'SELECT * FROM (SELECT * FROM t_user) d WHERE id > 1',
  "SELECT*FROM t_user WHERE(phone)LIKE'zq-1%'AND'zq-1234'=phone",
  'SELECT * FROM t_plain p JOIN (t_user a JOIN t_user b USING (id)) ON a.id = p.id',
  'SELECT DISTINCT phone FROM t_user',
  'SELECT DISTINCT u.* FROM t_user u JOIN t_call c ON c.id > u.id + 9',
  'SELECT id, email, secret, count(*) FROM t_user GROUP BY id, email, secret',
  "SELECT email, count(*) FROM t_user WHERE email NOT LIKE 'zq-B%' GROUP BY email",
  "SELECT id, CASE email WHEN 'zq-amy@x.org' THEN 1 ELSE 0 END AS n FROM t_user",
  "SELECT id FROM t_user WHERE phone NOT LIKE 'zq-1234' ESCAPE ''",
  "SELECT id FROM t_user WHERE phone LIKE concat('zq-', NULL, '%')",
  "SELECT id FROM t_user WHERE 'zq-1234' IS NULL OR phone = 'zq-1234'",
  'SELECT phone FROM t_user UNION SELECT phone FROM t_call',
  'SELECT id, phone FROM t_user JOIN t_line USING (id, phone)',
  'SELECT * FROM t_user RIGHT JOIN t_line USING (phone)',
  "SELECT id FROM t_user WHERE phone LIKE 'zq-中_😀'",
  "SELECT id FROM t_user WHERE phone LIKE 'zq-___'",
  "SELECT id FROM t_user WHERE email LIKE '%50|%|_[%' ESCAPE '|'",
  "SELECT id FROM t_user WHERE email LIKE 'zq-bob%'",
  "SELECT id, phone LIKE 'nothing', phone NOT LIKE 'nothing' AS b, phone LIKE NULL AS c FROM t_user",
  ...[
    (c, v) => `SELECT id, ${c} FROM t_user WHERE ${c} = '${v}'`,
    (c, v) => `SELECT id FROM t_user WHERE '${v}'<>${c} OR ${c} IS NULL`,
    (c, v) => `SELECT id FROM t_user WHERE ${c} IN ('${v}', '', NULL)`,
    (c, v) => `SELECT id FROM t_user WHERE ${c} NOT IN ('${v}', 'zq-no')`,
    (c, v) => `SELECT id, ${c} = '${v}' FROM t_user`,
    (c, v) => `SELECT EXISTS (SELECT * FROM t_user WHERE ${c} = '${v}')`,
    (c, v) => `SELECT count(*) FROM t_user WHERE ${c} LIKE '${v.slice(0, -1)}%'`,
    (c, v) => `SELECT id FROM t_user WHERE ${c} LIKE '%${v.slice(2)}' ORDER BY id DESC LIMIT 1`,
    (c, v) => `SELECT id FROM t_user WHERE NOT (${c} LIKE '${v}') OR id = 3`,
    (c, v) => `SELECT d.* FROM (SELECT id, ${c} AS x FROM t_user) d WHERE x = '${v}'`,
    (c, v) => `WITH w AS (SELECT * FROM t_call) SELECT * FROM w WHERE ${c} <> '${v}'`,
    (c, v) =>
      `SELECT * FROM (SELECT ${c} FROM t_user UNION ALL SELECT ${c} FROM t_call UNION ALL SELECT NULL) d WHERE ${c} = '${v}'`,
    (c, v) => `SELECT ${c}, count(*) FROM t_user GROUP BY ${c} HAVING ${c} <> '${v}'`,
    (c) => `SELECT ${c} AS x, count(*) FROM t_user GROUP BY 1`,
    (c) => `SELECT count(${c}), count(DISTINCT ${c}) FROM t_user`,
    (c) => `SELECT u.id, c.id, c.${c} FROM t_user u LEFT JOIN t_call c ON c.${c} = u.${c}`,
    (c) => `SELECT id FROM t_user WHERE ${c} IN (SELECT ${c} FROM t_call)`,
    (c) =>
      `SELECT id FROM t_user WHERE ${c} NOT IN (SELECT ${c} FROM t_call WHERE ${c} IS NOT NULL)`,
    (c) => `SELECT id FROM t_user u WHERE EXISTS (SELECT 1 FROM t_call WHERE ${c} = u.${c})`,
    (c) => `SELECT id, (SELECT ${c} FROM t_call WHERE id = u.id + 9) FROM t_user u`,
    (c) => `SELECT id FROM t_user WHERE ${c} = (SELECT ${c} FROM t_user WHERE id = 1)`,
    (c) => `SELECT id, row_number() OVER (PARTITION BY ${c} ORDER BY id) AS n FROM t_user`,
  ].flatMap(forBoth),
];

export const prepared = [
  ['SELECT * FROM t_user WHERE phone = $1 AND id > $2', ['zq-1234', 1]],
  [
    'SELECT id FROM t_user WHERE id > $1 AND email IN ($2, $3) AND name <> $4',
    [0, 'zq-amy@x.org', null, 'di'],
  ],
  ['SELECT id FROM t_user WHERE email LIKE $1 AND id < $2', ['zq-%@x.org', 4]],
  ["SELECT id FROM t_user WHERE phone LIKE concat('zq-', replace($1, '*', '%'), '4')", ['1*']],
];

export const writes = [
  [
    'INSERT INTO t_user VALUES ($1, $2, $3, $4, $5), ($6, NULL, NULL, $7, DEFAULT)',
    [20, 'zq-20', 'x', 'zq-é@', null, 21, 'zq-21'],
  ],
  ['INSERT INTO t_user (phone, id) VALUES (13012345678, 22)'],
  [
    "UPDATE t_user SET phone = CASE WHEN id = 1 THEN 'zq-5551' ELSE 'zq-5552' END WHERE id IN (1, 2)",
  ],
  [
    'UPDATE t_user SET name = $1, email = coalesce($2, email), phone = $3 WHERE phone = $4',
    ['y', null, 'zq-new', 'zq-20'],
  ],
  ["UPDATE t_user SET secret = 'zq-u' WHERE email LIKE 'zq-amy%'"],
  [
    "INSERT INTO t_call (id, email, phone, note) SELECT id + 101, email, phone, 'zq-copy' FROM t_user WHERE id < 4",
  ],
  ['INSERT INTO t_call (id, email) SELECT min(id) + 200, email FROM t_user GROUP BY email'],
  ['UPDATE t_user SET id = 31 WHERE id = 4'],
  ['UPDATE t_call SET note = DEFAULT, phone = NULL WHERE id = 102'],
  ['DELETE FROM t_call WHERE email IN (SELECT email FROM t_user WHERE id = 2)'],
  ['DELETE FROM t_user WHERE phone = $1', ['zq-5552']],
];

export const inexact = [
  'SELECT length(phone) FROM t_user WHERE id = 3',
  'SELECT id FROM t_user ORDER BY email',
  'SELECT phone AS p FROM t_user ORDER BY p',
  'SELECT * FROM t_user ORDER BY 2',
  'SELECT phone FROM t_user UNION ALL SELECT phone FROM t_call ORDER BY 1',
  "SELECT id FROM t_user WHERE phone > 'zq-1'",
  "SELECT id FROM t_user WHERE phone BETWEEN 'zq-1' AND 'zq-2'",
  "SELECT id FROM t_user WHERE lower(email) = 'zq-a'",
  "SELECT id FROM t_user WHERE email = lower('zq-A')",
  "SELECT id FROM t_user WHERE (id, phone) = (1, 'zq-1')",
  "SELECT id FROM t_user WHERE secret = 'zq-s'",
  "SELECT id FROM t_call WHERE note LIKE 'zq-%'",
  'SELECT id FROM t_user WHERE phone = 1234',
  'SELECT id FROM t_user WHERE phone = name',
  'SELECT id FROM t_call WHERE phone = note',
  'SELECT id FROM t_plain WHERE word IN (SELECT phone FROM t_user)',
  "SELECT id FROM t_plain WHERE 'zq-1' IN (SELECT phone FROM t_user)",
  'SELECT id FROM t_user WHERE phone IN (SELECT word FROM t_plain)',
  'SELECT max(phone) FROM t_user',
  'SELECT DISTINCT email FROM t_user',
  'SELECT DISTINCT u.id, c.email FROM t_user u, t_call c',
  'SELECT phone FROM t_user UNION ALL SELECT word FROM t_plain',
  'SELECT upper(x) FROM (SELECT phone AS x FROM t_user) d',
  'SELECT * FROM t_user NATURAL JOIN t_call',
  'WITH RECURSIVE r (x) AS (SELECT email FROM t_user UNION ALL SELECT NULL FROM r WHERE length(x) > 99) SELECT * FROM r',
  "UPDATE t_user SET phone = concat('zq-', id)",
  'UPDATE t_user SET phone = name',
  'UPDATE t_user SET name = phone',
  'UPDATE t_call SET note = phone',
  'INSERT INTO t_plain SELECT id, phone FROM t_user',
  'INSERT INTO t_line (id, phone) SELECT id, word FROM t_plain',
  'CREATE TABLE t_copy AS SELECT phone FROM t_line',
  'CREATE TABLE t_copy (LIKE t_line)',
  'CREATE VIEW v AS SELECT * FROM t_line',
  'ALTER TABLE t_line RENAME TO t_other',
  'ALTER TABLE t_line RENAME COLUMN phone TO tel',
  "ALTER TABLE t_line ADD CHECK (phone <> 'zq-0')",
  'CREATE TABLE t_later (id int, phone bigint)',
  "/* SHARDINGSPHERE_HINT: SKIP_SQL_REWRITE=true */ INSERT INTO t_line VALUES (9, 'zq-9', 0)",
];
