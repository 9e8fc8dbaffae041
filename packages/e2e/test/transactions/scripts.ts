// Each script is statements between bars, and one that starts with `!` has to fail. Even keys are on
// `ds_0`, which is home, and odd ones on `ds_1`. Rows 1 to 4 exist at the start of each.
const add = (...ids) => `INSERT INTO t_event (id) VALUES ${ids.map((id) => `(${id})`).join()}`;
const rows = 'SELECT id, n FROM t_event ORDER BY id';

export const reset = ['DELETE FROM t_event', 'DELETE FROM t_copy', add(1, 2, 3, 4)];
export const stored = [rows, 'SELECT id FROM t_copy', 'SELECT id FROM plain'];

const tables = [
  'CREATE TABLE t_event (id int PRIMARY KEY, n int DEFAULT 0 CHECK (n < 10))',
  'CREATE TABLE t_copy (id int PRIMARY KEY)',
  'CREATE TABLE plain (id int)',
];

const everywhere = {
  'nested savepoints, set before a source joins': `BEGIN | SAVEPOINT a | ${add(11)} | SAVEPOINT b
    | SAVEPOINT c | RELEASE SAVEPOINT c | ${add(12)} | ROLLBACK TO b | ${add(14)} | ${rows}
    | ROLLBACK TO a | ${add(15, 16)} | RELEASE SAVEPOINT a | COMMIT`,
  'a savepoint name used twice': `BEGIN | ${add(10)} | SAVEPOINT a | ${add(12)} | SAVEPOINT b
    | SAVEPOINT a | ${add(13)} | ROLLBACK TO a | ${add(15)} | ROLLBACK TO b | ${add(17)} | COMMIT`,
  'AND CHAIN keeps the modes': `START TRANSACTION READ ONLY | ${rows} | COMMIT AND CHAIN
    | ROLLBACK AND CHAIN | !${add(11)} | ROLLBACK | BEGIN | ${add(11, 12)} | COMMIT AND CHAIN
    | ${add(13, 14)} | ROLLBACK AND CHAIN | ${add(15, 16)} | COMMIT AND NO CHAIN`,
  'a lone write that fails on one shard': `!${add(10, 11, 3)} | !${add(11, 10, 4)}
    | UPDATE t_event SET n = 9 WHERE id = 3 | !UPDATE t_event SET n = n + 1
    | !INSERT INTO t_copy VALUES (1), (1)`,
  'locking reads': `BEGIN | ${rows} LIMIT 2 FOR UPDATE | ${rows} DESC LIMIT 1 OFFSET 1 FOR UPDATE
    | ${rows} FOR UPDATE NOWAIT | ${rows} FOR UPDATE SKIP LOCKED | ${add(11)} | COMMIT
    | ${rows} LIMIT 3 FOR UPDATE`,
};

const level = "SELECT current_setting('transaction_isolation') FROM t_event WHERE id = 1";

const postgresql = {
  'an error, and then a savepoint': `BEGIN | ${add(10)} | SAVEPOINT a | ${add(12, 13)} | !${add(1)}
    | !${add(14)} | !ROLLBACK TO b | ROLLBACK TO a | ${add(15)} | SAVEPOINT a | RELEASE a
    | !${add(2)} | ROLLBACK TO a | ${add(17)} | COMMIT`,
  'isolation in every spelling': `BEGIN | SET transaction_isolation = 'serializable' | ${level} | END
    | BEGIN | SET LOCAL TRANSACTION ISOLATION LEVEL REPEATABLE READ | ${level} | END
    | BEGIN | SELECT 1 | !SET TRANSACTION ISOLATION LEVEL SERIALIZABLE | END
    | BEGIN | SAVEPOINT a | !SET TRANSACTION ISOLATION LEVEL SERIALIZABLE | END
    | SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE | ${level}
    | BEGIN | ${add(11, 12)} | COMMIT`,
  'new defaults wait for the next transaction': `BEGIN | SET default_transaction_read_only = on
    | SET default_transaction_isolation = 'serializable' | ${level} | ${add(11, 12)} | COMMIT AND CHAIN
    | ${level} | COMMIT | !${add(13)} | BEGIN | RESET ALL | ${level} | !${add(13)} | ROLLBACK
    | BEGIN READ WRITE | SELECT set_config('default_transaction_isolation', 'read committed', false)
    | ${level} | ${add(13, 14)} | COMMIT`,
  'READ ONLY ends with its savepoint': `BEGIN | SAVEPOINT a | SET TRANSACTION READ ONLY | RELEASE a
    | ${add(11)} | SAVEPOINT b | SET TRANSACTION READ ONLY | !${add(12)} | ROLLBACK TO b
    | ${add(12)} | COMMIT`,
  'READ ONLY after the writes': `BEGIN | ${add(11, 12)} | SAVEPOINT a | SET TRANSACTION READ ONLY
    | RELEASE a | COMMIT`,
  'a chain from a failed transaction': `BEGIN READ ONLY | !${add(11)} | COMMIT AND CHAIN | ${add(11)}
    | END | BEGIN ISOLATION LEVEL SERIALIZABLE | COMMIT AND CHAIN | !${add(1)} | COMMIT AND CHAIN
    | ${level} | END | BEGIN READ ONLY | SAVEPOINT a | !${add(13)} | ROLLBACK AND CHAIN | !${add(13)} | END`,
  'DDL among writes': `BEGIN | ${add(11)} | CREATE TABLE t_new (id int) | INSERT INTO t_new VALUES (1), (2)
    | SAVEPOINT a | ALTER TABLE t_new ADD b int | !SELECT 1 / 0 | ROLLBACK TO a | TABLE t_new | COMMIT
    | BEGIN | DROP TABLE t_new | ${add(12)} | !SELECT 1 / 0 | COMMIT | TABLE t_new`,
  'deferred constraints': `CREATE TABLE t_child (id int UNIQUE DEFERRABLE) | BEGIN | ${add(10)}
    | SAVEPOINT a | SET CONSTRAINTS ALL DEFERRED | RELEASE a | INSERT INTO t_child VALUES (1), (1) | !COMMIT`,
  'a role and local settings': `GRANT ALL ON t_event TO pg_monitor | BEGIN | SET LOCAL ROLE pg_monitor
    | SET LOCAL search_path = public | ${add(11, 12)} | COMMIT | SET ROLE pg_monitor | ${add(13, 14)}
    | !INSERT INTO t_copy VALUES (1) | SHOW role`,
  'a temporary table': `CREATE TEMP TABLE scratch (id int) | BEGIN | INSERT INTO scratch VALUES (1)
    | ${add(11, 12)} | COMMIT | TABLE scratch`,
  'what cannot be prepared, at a home that joins late': `BEGIN | ${add(11)} | CREATE TEMP TABLE scratch (id int)
    | COMMIT | TABLE scratch | DISCARD ALL | BEGIN | ${add(13)} | NOTIFY changes | ${add(12)} | COMMIT`,
  "a sequence's last value outlasts a failure": `CREATE SEQUENCE s | BEGIN | SELECT nextval('s')
    | !SELECT 1 / 0 | ROLLBACK | SELECT currval('s')`,
};

const mysql = {
  'a failed statement is undone alone': `BEGIN | ${add(10)} | !${add(12, 13, 1)} | SAVEPOINT a
    | !${add(13, 14, 2)} | ${add(15, 16)} | UPDATE t_event SET n = 9 WHERE id = 3
    | !UPDATE t_event SET n = n + 1 | !INSERT INTO t_copy VALUES (1), (1) | ${rows} | ROLLBACK TO a
    | ${add(17)} | COMMIT`,
  'savepoint names under ANSI_QUOTES': `SET sql_mode = 'ANSI_QUOTES' | BEGIN | ${add(10)} | SAVEPOINT "a\`B"
    | SET sql_mode = '' | ${add(11)} | ROLLBACK TO \`A\`\`b\` | ${add(13)} | COMMIT`,
  'modes wait for a statement that uses a table': `SET TRANSACTION READ ONLY | DO 1 | SELECT 1
    | !SELECT * FROM missing | !${add(11)} | !${add(11, 12)} | SELECT id FROM t_event WHERE id = 1 | ${add(11)}`,
  'AND CHAIN takes the modes that were set ahead': `SET TRANSACTION READ ONLY | COMMIT AND CHAIN
    | !${add(11, 12)} | COMMIT`,
  "the session's modes replace the next transaction's": `SET TRANSACTION READ ONLY
    | SET SESSION TRANSACTION READ WRITE | ${add(11, 12)}`,
  'new defaults wait for the next transaction': `BEGIN | SET SESSION TRANSACTION READ ONLY, ISOLATION LEVEL SERIALIZABLE
    | ${add(11, 12)} | COMMIT AND CHAIN | ${add(13, 14)} | COMMIT | !${add(15)}
    | START TRANSACTION READ WRITE | ${add(15)} | ${add(16)} | COMMIT
    | SET TRANSACTION READ WRITE | ${add(17, 18)} | !${add(19)}`,
  'a consistent snapshot': `START TRANSACTION WITH CONSISTENT SNAPSHOT, READ WRITE | ${add(11, 12)}
    | COMMIT AND CHAIN | ${add(13, 14)} | ROLLBACK | START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT
    | ${rows} | !${add(15)} | COMMIT`,
  'implicit commits': `BEGIN | ${add(11, 12)} | BEGIN | ${add(13, 14)} | TRUNCATE plain | ROLLBACK
    | BEGIN | ${add(15, 16)} | !CREATE TABLE plain (id int) | ROLLBACK
    | BEGIN | ${add(17, 18)} | LOCK TABLES t_event WRITE | ROLLBACK | ${add(19, 20)} | UNLOCK TABLES
    | BEGIN | ${add(21, 22)} | SET autocommit = 1 | ROLLBACK
    | BEGIN | ${add(23)} | ${add(24)} | SET autocommit = 0 | SET autocommit = 1 | ROLLBACK`,
  'autocommit = 0': `SET autocommit = 0 | SELECT * FROM plain | SAVEPOINT a | ${add(11)} | ${add(12)} | ROLLBACK TO a | ${add(13, 14)}
    | COMMIT | DO 1 | SET TRANSACTION READ ONLY | !${add(15)} | ${rows} | COMMIT | ${add(15)} | ${add(16)}
    | SET autocommit = 1 | ROLLBACK | SET autocommit = 0 | LOCK TABLES t_event WRITE | ${add(17, 18)}
    | ROLLBACK | ${add(19, 20)} | UNLOCK TABLES | ROLLBACK`,
  'a procedure and a trigger on a source that joins late': `CREATE PROCEDURE notes() INSERT INTO plain VALUES (1)
    | CREATE TRIGGER doubles BEFORE INSERT ON plain FOR EACH ROW SET NEW.id = NEW.id * 2
    | BEGIN | ${add(11)} | CALL notes() | COMMIT | BEGIN | ${add(13)} | CALL notes() | ROLLBACK`,
  'a temporary table': `CREATE TEMPORARY TABLE scratch (id int) | BEGIN | ${add(11)}
    | INSERT INTO scratch VALUES (1) | COMMIT | SELECT * FROM scratch`,
  'a temporary table made inside the transaction': `BEGIN | ${add(12)} | CREATE TEMPORARY TABLE scratch (id int)
    | INSERT INTO scratch VALUES (1) | ${add(11)} | COMMIT | SELECT * FROM scratch`,
};

export const dialects = {
  postgresql: {
    tables,
    scripts: { ...everywhere, ...postgresql },
    refused: ["PREPARE TRANSACTION 'x'", "COMMIT PREPARED 'x'", "ROLLBACK PREPARED 'x'"],
  },
  mysql: {
    tables,
    scripts: { ...everywhere, ...mysql },
    refused: [
      "XA START 'x'",
      "XA COMMIT 'x'",
      'XA RECOVER',
      'SET completion_type = 1',
      'BEGIN; SAVEPOINT shardloom_statement',
    ],
  },
};
