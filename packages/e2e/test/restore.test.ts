import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runTool } from '@shardloom/testkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { layouts, values } from './layouts.ts';
import { postgres, sharedServer, useShop } from './shop.ts';

const tables = ['t_country', 't_note', 't_user', 't_order', 't_item'];
const original = `
  CREATE ROLE reader;
  CREATE EXTENSION citext;
  CREATE TYPE mood AS ENUM ('sad', 'glad');
  CREATE DOMAIN price AS numeric(10, 2) CHECK (VALUE >= 0);
  CREATE FUNCTION twice(n int) RETURNS int AS 'SELECT n * 2' LANGUAGE sql IMMUTABLE;
  CREATE SEQUENCE tickets START 100;
  CREATE TABLE t_country (id serial PRIMARY KEY, code citext UNIQUE);
  CREATE TABLE t_note (id serial PRIMARY KEY, country int REFERENCES t_country);
  CREATE TABLE t_user (user_id bigserial PRIMARY KEY, mood mood DEFAULT 'glad', country int REFERENCES t_country);
  CREATE TABLE t_order (
    id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, user_id bigint NOT NULL REFERENCES t_user DEFERRABLE,
    amount price, ticket int DEFAULT nextval('tickets'), CONSTRAINT order_key UNIQUE (user_id, id)) WITH (fillfactor = 90);
  CREATE TABLE t_item (id serial PRIMARY KEY, user_id bigint, qty int CHECK (qty > 0), double int GENERATED ALWAYS AS (twice(qty)) STORED);
  CREATE INDEX by_amount ON t_order (amount DESC) WHERE amount > 0;
  CREATE STATISTICS together ON user_id, amount FROM t_order;
  CREATE VIEW spent AS SELECT user_id, sum(amount) AS total FROM t_order GROUP BY user_id;
  ALTER TABLE t_order CLUSTER ON order_key, REPLICA IDENTITY USING INDEX order_key, ALTER amount SET STATISTICS 50;
  COMMENT ON TABLE t_order IS 'was t_order_0';
  COMMENT ON COLUMN t_order.amount IS 'gross';
  COMMENT ON INDEX by_amount IS 'for reports';
  COMMENT ON CONSTRAINT order_key ON t_order IS 'for items';
  GRANT SELECT ON t_order, t_country, spent, tickets TO reader;
  GRANT UPDATE (mood) ON t_user TO reader;
  INSERT INTO t_country (code) VALUES ('PT'), ('KE');
  INSERT INTO t_note (country) VALUES (1);
  INSERT INTO t_user (country) VALUES ${values(6, (n) => [1 + (n % 2)])};
  INSERT INTO t_order (user_id, amount) VALUES ${values(9, (n) => [1 + (n % 6), n])};
  INSERT INTO t_item (user_id, qty) VALUES ${values(7, (n) => [n, n])};
  ALTER TABLE t_item ADD CONSTRAINT small CHECK (qty < 99) NOT VALID`;

async function output(tool, endpoint, args, input) {
  const result = await runTool(tool, endpoint, args, { input });
  expect(result, result.stderr).toMatchObject({ status: 0 });
  return result.stdout;
}

let source;
beforeAll(async () => {
  if (!postgres) return;
  source = await (await sharedServer()).createDatabase('original');
  await output('psql', source, ['-v', 'ON_ERROR_STOP=1'], original);
});

const viaPsql =
  (...args) =>
  async (target) =>
    output('psql', target, ['-v', 'ON_ERROR_STOP=1'], await output('pg_dump', source, args));

const viaPgRestore =
  (...args) =>
  async (target, folder) => {
    await output('pg_dump', source, ['--format=custom', `--file=${folder}/dump`]);
    await output('pg_restore', target, [
      '--exit-on-error',
      '-d',
      target.database,
      ...args,
      `${folder}/dump`,
    ]);
  };

/** Each layout restores into an empty database, and then over what is there. */
const ways = {
  'databases and tables': [viaPsql(), viaPgRestore('--clean')],
  'databases only': [viaPgRestore('--clean', '--if-exists'), viaPsql('--clean', '--inserts')],
  'tables only': [viaPgRestore('--single-transaction'), viaPsql('--clean', '--if-exists')],
};

/** Shards and Shardloom's own tables aside, home is what tools are shown. */
async function schemaOf(endpoint) {
  const hidden = ['-T', '*_[0-9]', '-T', '*_[0-9]_*', '-T', 'shardloom_*', '-N', 'shardloom_xa'];
  return (await output('pg_dump', endpoint, ['--schema-only', ...hidden])).replace(/^\\.*/gm, '');
}

describe.runIf(postgres).each(Object.entries(layouts))('a restore, sharding %s', (name, rules) => {
  const shop = useShop({ rules, fixture: [] });

  test('gives the schema, rows, sequences and rights of the original', async ({
    onTestFinished,
  }) => {
    const folder = await mkdtemp(join(tmpdir(), 'shardloom-dump-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    for (const restore of ways[name]) await restore(shop.subject, folder);
    await viaPsql()(shop.reference);

    expect(await schemaOf(shop.shards[0])).toBe(await schemaOf(source));
    await shop.same('INSERT INTO t_user DEFAULT VALUES RETURNING *');
    await shop.same('INSERT INTO t_order (user_id) VALUES (1), (2) RETURNING *');
    await shop.same('INSERT INTO t_item (user_id, qty) VALUES (1, 1), (2, 2) RETURNING *');
    await shop.same("INSERT INTO t_country (code) VALUES ('JP') RETURNING id");
    await shop.fails('INSERT INTO t_order (id, user_id) VALUES (77, 1)');
    await shop.fails('INSERT INTO t_item (user_id, qty) VALUES (1, 100)');
    for (const table of tables) await shop.same(`SELECT * FROM ${table} ORDER BY 1`);
    await shop.same('SET ROLE reader; SELECT count(*) FROM t_order');
    await shop.fails('SELECT count(*) FROM t_item');
  }, 120_000);
});
