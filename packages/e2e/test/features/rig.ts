import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { openMysqlOracle, openOracle } from '@shardloom/testkit';
import { from as copyFrom } from 'pg-copy-streams';
import { afterAll, beforeAll, expect } from 'vitest';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';
import { startLogging } from '../../src/statement-log.ts';
import { serverOf } from '../servers.ts';

export const engines = await findEngines();

const key = (byte) => Buffer.alloc(32, byte).toString('base64');

export const encryptors = `
    encryptors:
      aes: { type: AES, props: { aes-key-value: 123456abc } }
      other: { type: AES, props: { aes-key-value: another } }
      md5: { type: MD5 }
      like: { type: CHAR_DIGEST_LIKE }
      rc4: { type: RC4, props: { rc4-key-value: test-sharding } }
      gcm: { type: AES_GCM, props: { key-id: b, key.a: '${key(1)}', key.b: '${key(2)}' } }
      hmac: { type: HMAC, props: { key: sixteen-characters } }`;

export const sharded = (keys) => spreadRules(keys, 2);

const logging = {};
export const loggingServer = (engine) => (logging[engine.name] ??= startLogging(engine));

/** A deployment for the enclosing suite, beside a plain database. Statements number their parameters. */
export function useRig(engine, options) {
  const isMysql = engine.protocol === 'mysql';
  const spelt = (sql) => (isMysql ? sql.replace(/\$\d/g, '?') : sql);
  const rig = {
    isMysql,
    /** Both must succeed with the same answer, as text and prepared with binary rows. */
    async same(sql, params) {
      const agreed = { kind: 'same', failed: false };
      expect(await rig.oracle.compare(spelt(sql), params), sql).toEqual(agreed);
      if (!/^(\(|SELECT|WITH \w+ AS \(SELECT|TABLE)/.test(sql)) return;
      expect(await rig.oracle.compare(spelt(sql), params ?? [], { binary: true }), sql).toEqual(
        agreed,
      );
    },
    async rows(sql, params) {
      const { subject } = rig.oracle;
      if (!isMysql)
        return (await subject.query({ text: sql, values: params, rowMode: 'array' })).rows;
      const query = { sql: spelt(sql), rowsAsArray: true };
      return (await (params ? subject.execute(query, params) : subject.query(query)))[0];
    },
    /** The error, which there must be. */
    errorOf: (sql, params) =>
      rig.rows(sql, params).then(
        (rows) => expect.unreachable(`${sql} gave ${JSON.stringify(rows)}`),
        (error) => error,
      ),
    async refuses(sql, reason = /Shardloom cannot run/, params = undefined) {
      expect((await rig.errorOf(sql, params)).message, sql).toMatch(reason);
    },
    load(client, sql, data) {
      const source = () => Readable.from([Buffer.from(data)]);
      return isMysql
        ? client.query({ sql, infileStreamFactory: source })
        : pipeline(source(), client.query(copyFrom(sql)));
    },
    onShards: async (sql) =>
      (
        await Promise.all(
          rig.shards.map((shard) => queryOnce(engine, shard, sql(rig.shards.indexOf(shard)))),
        )
      ).flat(),
  };

  beforeAll(async () => {
    const databaseOptions = isMysql
      ? `COLLATE ${engine.name === 'mysql' ? 'utf8mb4_0900_bin' : 'utf8mb4_nopad_bin'}`
      : undefined;
    const [referenceOn, logged] = await Promise.all([
      serverOf(engine),
      options.logged && loggingServer(engine),
    ]);
    const all = { databaseOptions, referenceOn, ...options };
    Object.assign(rig, await deployOn(engine.protocol, [logged ?? referenceOn], all));
    rig.oracle = await (isMysql ? openMysqlOracle : openOracle)(rig);
    for (const sql of options.fixture ?? []) await rig.same(sql);
  });
  afterAll(async () => {
    await rig.oracle?.close();
    await rig.stop?.();
  });
  return rig;
}
