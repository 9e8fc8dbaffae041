import { startReplicated } from '@shardloom/testkit';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { openPair, shardedOver } from './support.ts';

const engines = (await findEngines()).filter(({ name }) => name !== 'mysql');
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });
const writeHint = '/* SHARDINGSPHERE_HINT: WRITE_ROUTE_ONLY=true */';

const rules = `${shardedOver('rw_0,rw_1')}
  - !READWRITE_SPLITTING
    dataSourceGroups:
      rw_\${0..1}:
        writeDataSourceName: ds_\${0..1}
        readDataSourceNames: ['a_\${0..1}', 'b_\${0..1}']
        transactionalReadQueryStrategy: FIXED
      prompt: { writeDataSourceName: ds_2, readDataSourceNames: [a_2, b_2], maxReplicaLagMilliseconds: 500 }
  - !SINGLE
    tables: [prompt.t_news]
`;

const fixture = [
  'CREATE TABLE t_order (user_id int PRIMARY KEY, status varchar(9))',
  'CREATE TABLE t_item (item_id int PRIMARY KEY, user_id int)',
  'CREATE TABLE t_note (id int PRIMARY KEY, body varchar(9))',
  "INSERT INTO t_order VALUES (0, 'old'), (1, 'old'), (2, 'old'), (3, 'old')",
  'INSERT INTO t_item VALUES (0, 1), (1, 2), (2, 3), (3, 3)',
  "INSERT INTO t_note VALUES (1, 'old')",
  'CREATE TABLE t_news (n int)',
  'CREATE SEQUENCE tickets',
  'CREATE VIEW v_note AS SELECT body FROM t_note',
];
const own = {
  postgresql: {
    sessionMode: 'SET SESSION CHARACTERISTICS AS TRANSACTION',
    serializable: ['BEGIN', 'SET TRANSACTION ISOLATION LEVEL SERIALIZABLE'],
    fixture: [
      "CREATE FUNCTION twice(n int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 2 * n'",
      "CREATE FUNCTION noting() RETURNS int LANGUAGE sql AS 'UPDATE t_note SET id = id RETURNING 1'",
      "CREATE VIEW v_ticket AS SELECT body, nextval('tickets') FROM t_note",
    ],
    primary: [
      "SELECT body, nextval('tickets') FROM t_note",
      'SELECT body FROM v_ticket',
      'SELECT body FROM t_note FOR KEY SHARE',
      'SELECT body, pg_advisory_xact_lock(1) FROM t_note',
      'SELECT body, txid_current() FROM t_note',
      'WITH w AS (UPDATE t_note SET id = id RETURNING id) SELECT body FROM t_note',
    ],
  },
  mariadb: {
    sessionMode: 'SET SESSION TRANSACTION',
    serializable: ['SET TRANSACTION ISOLATION LEVEL SERIALIZABLE', 'BEGIN'],
    fixture: [
      'CREATE FUNCTION twice(n int) RETURNS int DETERMINISTIC RETURN 2 * n',
      'CREATE TABLE t_log (n int)',
      'CREATE FUNCTION noting() RETURNS int DETERMINISTIC BEGIN INSERT INTO t_log VALUES (1); RETURN 1; END',
    ],
    primary: [
      'SELECT body, NEXTVAL(tickets) FROM t_note',
      'SELECT body FROM t_note LOCK IN SHARE MODE',
      'SELECT body, LAST_INSERT_ID() FROM t_note',
      "SELECT body, IS_FREE_LOCK('a') FROM t_note",
      'SELECT body, @n := id FROM t_note',
    ],
  },
};

function suite(engine) {
  let servers, sharded, shop;
  const queries = [
    ['SELECT status FROM t_order WHERE user_id = 1'],
    ['SELECT status FROM t_order WHERE user_id = $1', [2]],
    ['SELECT status FROM t_order ORDER BY user_id'],
    ['SELECT max(status) FROM t_order WHERE user_id > $1', [0]],
    ['SELECT status FROM t_order o JOIN t_item i ON i.user_id = o.user_id ORDER BY item_id'],
    ['SELECT status, now() IS NULL FROM t_order, t_note WHERE user_id = id AND id = $1', [1]],
    ['SELECT body FROM v_note'],
    ['SELECT body, twice(id) FROM t_note'],
  ];
  const seen = async (client, ...query) => [...new Set(await client.column(...query))].join();

  /** Runs `work` while the replica says `old` and the primary `new`. */
  async function whileBehind(work) {
    const setAll = async (word) => {
      await shop.same(`UPDATE t_order SET status = '${word}'`);
      await shop.same(`UPDATE t_note SET body = '${word}'`);
    };
    await servers.caughtUp();
    await servers.pause();
    try {
      await setAll('new');
      await work();
    } finally {
      await shop.column('ROLLBACK');
      await setAll('old');
      await servers.resume();
      await servers.caughtUp();
    }
  }

  beforeAll(async () => {
    servers = await startReplicated(engine.name);
    const { port, password } = servers.replica;
    sharded = await deployOn(engine.protocol, [servers.primary], {
      rules,
      sources: 3,
      before: () => servers.caughtUp(),
      moreSources: (shards) =>
        Object.fromEntries(
          shards.flatMap((shard, n) =>
            ['a', 'b'].map((name) => [`${name}_${n}`, { ...shard, port, password }]),
          ),
        ),
    });
    shop = await openPair(engine, sharded);
    for (const sql of [...fixture, ...own[engine.name].fixture]) await shop.same(sql);
    await servers.caughtUp();
  });
  afterAll(async () => {
    await shop?.close();
    await sharded?.stop();
    await Promise.all([servers?.replica.kill(), servers?.primary.kill()]);
  });

  test('replicas answer as one database does, in every tier', async () => {
    for (const query of queries) await shop.same(...query);
    await shop.same('SELECT nothing FROM t_order', undefined, true);
  });

  test('PREVIEW names the member, and replicas take turns', async () => {
    const read = 'SELECT * FROM t_order';
    const turns = [...(await shop.sourcesOf(read)), ...(await shop.sourcesOf(read))];
    expect(turns.sort()).toEqual(['a_0', 'a_1', 'b_0', 'b_1']);
    expect(await shop.sourcesOf('DELETE FROM t_order')).toEqual(['ds_0', 'ds_1']);
    expect(await shop.sourcesOf('DROP TABLE t_order')).toEqual(['ds_0', 'ds_1']);
    expect(await shop.sourcesOf('SELECT 1')).toEqual(['ds_0']);
  });

  const news = 'SELECT n FROM t_news';
  const inRotation = () =>
    eventually(async () => expect(await shop.sourcesOf(news)).not.toEqual(['ds_2']));

  test('by default a transaction reads the primary', async () => {
    await inRotation();
    await shop.same('BEGIN');
    expect(await shop.sourcesOf(news)).toEqual(['ds_2']);
    await shop.same('COMMIT');
  });

  test('a replica that lags leaves the rotation and returns', async () => {
    await servers.pause();
    await shop.same('INSERT INTO t_news VALUES (1)');
    await eventually(async () => expect(await shop.column(news)).toEqual(['1']));
    expect(sharded.proxy.output()).toMatch(/(behind|not catching up).*out of the rotation/);
    await servers.resume();
    await inRotation();
  });

  test('only mere reads go to a replica', () =>
    whileBehind(async () => {
      for (const [sql, params] of queries) {
        expect(await seen(shop, sql, params), sql).toBe('old');
        expect(await seen(shop, `${writeHint} ${sql}`, params), sql).toBe('new');
      }
      for (const sql of [
        'SELECT status FROM t_order FOR UPDATE',
        'SELECT body, noting() FROM t_note',
        ...own[engine.name].primary,
      ])
        expect(await seen(shop, sql), sql).toBe('new');
      // The fragments of a write are read where it writes.
      await shop.same(
        "INSERT INTO t_item SELECT user_id + 10, 0 FROM t_order WHERE status = 'new'",
      );
      await shop.same('DELETE FROM t_item WHERE item_id >= 10');
    }));

  test('a client with a temporary table stays on the primary', () =>
    whileBehind(async () => {
      const keeper = await openPair(engine, sharded);
      await keeper.same('CREATE TEMPORARY TABLE t_note (body varchar(9))');
      await keeper.same('SELECT count(*) FROM t_note');
      await keeper.close();
    }));

  test('a transaction keeps to one replica until it writes, and then sees its write', () =>
    whileBehind(async () => {
      const read = 'SELECT status FROM t_order WHERE user_id = 3';
      await shop.same('BEGIN');
      expect(await seen(shop, 'SELECT status FROM t_order')).toBe('old');
      expect(await shop.sourcesOf(read)).toEqual(await shop.sourcesOf(read));
      await shop.same('SAVEPOINT s');
      await shop.same("UPDATE t_order SET status = 'paid' WHERE user_id IN (2, 3)");
      for (const query of [[read], ...queries]) await shop.same(...query);
      await shop.same('COMMIT');
      await shop.same(`${writeHint} ${read}`);
      expect(await seen(shop, read)).toBe('old');
    }));

  test('a SERIALIZABLE or READ WRITE transaction keeps to the primary', async () => {
    const { sessionMode, serializable } = own[engine.name];
    const client = await openPair(engine, sharded);
    for (const opening of [
      ['START TRANSACTION READ WRITE'],
      serializable,
      [`${sessionMode} ISOLATION LEVEL SERIALIZABLE`, 'BEGIN'],
    ]) {
      for (const sql of opening) await client.same(sql);
      expect(await client.sourcesOf(queries[0][0]), opening[0]).toEqual(['ds_1']);
      await client.same('COMMIT');
    }
    await client.close();
  });

  test('the primary answers for a table or column that has not reached the replica', () =>
    whileBehind(async () => {
      await shop.same('ALTER TABLE t_item ADD qty int');
      await shop.same('SELECT * FROM t_item ORDER BY item_id');
      await shop.same('BEGIN');
      await shop.same('SELECT sum(qty) FROM t_item WHERE item_id > $1', [0]);
      await shop.same('COMMIT');
    }));

  test('no read fails when the replica is killed under load, and it returns', async () => {
    await servers.caughtUp();
    const inTransaction = await openPair(engine, sharded);
    await inTransaction.same('BEGIN');
    await inTransaction.same(...queries[2]);

    let reads = 0;
    let running = true;
    const load = Promise.all(
      [0, 1, 2, 4].map(async (at) => {
        const client = await openPair(engine, sharded);
        for (; running; reads++) expect(await seen(client, ...queries[at])).toBe('old');
        await client.close();
      }),
    );
    const more = (count) =>
      Promise.race([load, eventually(() => expect(reads).toBeGreaterThan(count))]);
    await more(40);
    await servers.replica.kill();
    await more(reads + 40);
    running = false;
    await load;

    await inTransaction.same('SAVEPOINT s');
    await inTransaction.same(...queries[2]);
    await inTransaction.same('DELETE FROM t_item WHERE item_id < 2');
    await inTransaction.same('COMMIT');
    await inTransaction.close();

    const { subject } = await sharded.startProxy();
    const preview = async () =>
      (await queryOnce(engine, subject, `PREVIEW ${queries[0][0]}`))[0][0];
    expect(await preview()).toBe('ds_1');
    await servers.replica.restart();
    await eventually(async () => expect(await preview()).toMatch(/^[ab]_1/));
  });
}

// Much of the time goes in waiting for the checks of replicas, which the engines can do together.
describe.concurrent.each(engines)('$name', (engine) => {
  describe('read/write splitting', { concurrent: false }, () => suite(engine));
});
