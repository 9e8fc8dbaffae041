import { describe, expect, test } from 'vitest';
import { postgres, useShop } from '../shop.ts';

describe.runIf(postgres)('what ORMs send to PostgreSQL', () => {
  const shop = useShop({ fixture: ['CREATE TABLE t_note (id int)'] });
  const script = async (text) => {
    for (const sql of text.split(/\s*\|\s*/))
      await (sql.startsWith('!') ? shop.fails(sql.slice(1)) : shop.same(sql));
  };

  test('a DO block defines types, domains and functions on every source', async () => {
    const guarded = `DO 'BEGIN CREATE TYPE "public"."mood" AS ENUM(''sad'', ''; drop table'');
      EXCEPTION WHEN duplicate_object THEN null; END'`;
    await script(`${guarded} | ${guarded}
      | DO $$ BEGIN IF NOT EXISTS (SELECT FROM pg_type WHERE typname = 'few') THEN
          -- insert nothing
          EXECUTE format('CREATE DOMAIN %I AS int', 'few'); END IF; END $$
      | DO $$ BEGIN CREATE FUNCTION note() RETURNS void LANGUAGE sql AS $f$ INSERT INTO t_note VALUES (1) $f$; END $$
      | CREATE TABLE t_tag (tag text, mood mood, n few) | INSERT INTO t_tag VALUES ('a', 'sad'), ('b', 'sad'), ('c', 'sad')
      | DO $$ BEGIN ALTER TYPE mood RENAME VALUE 'sad' TO 'glad'; END $$ | TABLE t_tag
      | DO $$ BEGIN INSERT INTO t_note VALUES (1); RAISE NOTICE 'create type'; END $$ | TABLE t_note`);
    expect(await shop.onShards("SELECT enum_first(NULL::mood), 1::few, 'note'::regproc")).toEqual(
      Array(2).fill([['glad', 1, 'note']]),
    );
    await shop.refuses(
      'DO $$ BEGIN CREATE DOMAIN many AS int; INSERT INTO t_note VALUES (2); END $$',
      /both defines/,
    );
  });

  test('SET CONSTRAINTS takes names, also before a source has joined', () =>
    script(`CREATE TABLE t_user (user_id int PRIMARY KEY)
      | CREATE TABLE t_order (user_id int CONSTRAINT owner REFERENCES t_user DEFERRABLE,
          CONSTRAINT "Just'one" UNIQUE (user_id) DEFERRABLE)
      | BEGIN | SAVEPOINT a | SET CONSTRAINTS owner DEFERRED | SET CONSTRAINTS public."Just'one" DEFERRED | RELEASE a
      | INSERT INTO t_order VALUES (0), (1), (2), (3), (3) | DELETE FROM t_order WHERE user_id = 3
      | INSERT INTO t_user VALUES (0), (2) | SAVEPOINT b | !SET CONSTRAINTS owner IMMEDIATE | ROLLBACK TO b
      | SET CONSTRAINTS "Just'one" IMMEDIATE | SAVEPOINT c | !INSERT INTO t_order VALUES (1) | ROLLBACK TO c
      | INSERT INTO t_user VALUES (1) | COMMIT | TABLE t_order
      | BEGIN | !SET CONSTRAINTS nothing DEFERRED | !SET CONSTRAINTS owner DEFERRED | ROLLBACK
      | BEGIN | !SET CONSTRAINTS t_user_pkey DEFERRED | ROLLBACK | SET CONSTRAINTS owner DEFERRED
      | SET CONSTRAINTS owner IMMEDIATE; ALTER TABLE t_order DROP CONSTRAINT owner`));

  test('pg_cancel_backend takes the id that a client got at login', async () => {
    const victim = await shop.connect();
    for (const args of [
      ['SELECT pg_cancel_backend($1);', [victim.processID]],
      [`select pg_cancel_backend(${victim.processID})`],
    ]) {
      let code;
      victim.query('SELECT pg_sleep(30)').catch((error) => ({ code } = error));
      const cancel = async () => [(await shop.oracle.subject.query(...args)).rows, code];
      await expect
        .poll(cancel, { timeout: 20_000 })
        .toEqual([[{ pg_cancel_backend: true }], '57014']);
    }
    await shop.refuses('SELECT pg_cancel_backend(1)', /not one of this user's clients/);
  });
});
