import { describe, expect, test } from 'vitest';
import { queryOnce } from '../../src/engines.ts';
import { encryptors, engines, useRig } from './rig.ts';

const rules = `
  - !SHARDING
    autoTables:
      t_sim:
        actualDataSources: ds_0, ds_1
        shardingStrategy: { standard: { shardingColumn: phone, shardingAlgorithmName: mod } }
      t_card:
        actualDataSources: ds_0, ds_1
        shardingStrategy: { standard: { shardingColumn: phone, shardingAlgorithmName: mod } }
    shardingAlgorithms:
      mod: { type: MOD, props: { sharding-count: 2 } }
  - !ENCRYPT
    queryWithCipherColumn: true
    tables:
      t_sim:
        columns:
          phone: { cipherColumn: phone_cipher, encryptorName: aes, assistedQueryColumn: phone_md5, assistedQueryEncryptorName: md5 }
      t_card:
        columns:
          phone: { cipherColumn: phone_cipher, encryptorName: gcm, assistedQueryColumn: phone_hmac, assistedQueryEncryptorName: hmac }
      t_old:
        columns:
          userName: { cipherColumn: name_cipher, encryptorName: aes, likeQueryColumn: name_like, likeQueryEncryptorName: like }
          code: { plainColumn: code, cipherColumn: code_cipher, encryptorName: rc4 }
          pwd: { cipherColumn: pwd, encryptorName: md5 }
      t_clear:
        columns:
          phone: { cipherColumn: phone_cipher, encryptorName: aes }
${encryptors}
`;

/** As ShardingSphere left them. Its dictionary for LIKE is its own. */
const existing = [
  'CREATE TABLE t_old (id int PRIMARY KEY, name_cipher varchar(30), name_like varchar(30), code varchar(9), code_cipher varchar(30), pwd varchar(32))',
  `INSERT INTO t_old VALUES (1, 'gyVPLyhIzDIZaWDwTl3n4g==', '婝估婝', 'test', '4Tn7lQ==', '098f6bcd4621d373cade4e832627b4f6'),
     (2, 'dSpPiyENQGDUXMKFMJPGWA==', '', NULL, '4TN7lQ==', NULL)`,
  'CREATE TABLE t_clear (id int, phone varchar(20))',
];

describe.each(engines)('what is stored encrypted on $name', (engine) => {
  const rig = useRig(engine, {
    rules,
    databaseOptions: undefined,
    before: ([home]) => queryOnce(engine, home, ...existing),
  });
  const name = rig.isMysql ? 'userName' : '"userName"';

  test("ShardingSphere's data opens", async () => {
    expect(await rig.rows(`SELECT ${name}, code FROM t_old WHERE pwd = 'test'`)).toEqual([
      ['熊高祥', 'test'],
    ]);
    expect(await rig.rows(`SELECT id FROM t_old WHERE ${name} LIKE '%高%'`)).toEqual([[1]]);
    expect(await rig.rows(`SELECT id FROM t_old WHERE ${name} LIKE '%低%'`)).toEqual([]);
    // The other row's ciphertext differs only in case.
    expect(await rig.rows("SELECT id FROM t_old WHERE code = 'test'")).toEqual([[1]]);
  });

  test('a wrong key is an error that names the column', async () => {
    await rig.refuses(`SELECT ${name} FROM t_old`, /t_old\.username" cannot be decrypted/i);
    await rig.refuses('SELECT pwd FROM t_old', /t_old\.pwd.*one way/);
  });

  test('a write empties the old plain column, and is never cut short', async () => {
    await rig.rows("UPDATE t_old SET code = 'test' WHERE id = 1");
    expect(
      await queryOnce(engine, rig.shards[0], 'SELECT code, code_cipher FROM t_old WHERE id = 1'),
    ).toEqual([[null, '4Tn7lQ==']]);
    await rig.refuses(`UPDATE t_old SET ${name} = 'seventeen letters'`, /too long/);
  });

  test('a table that was made in the clear is refused', () =>
    rig.refuses("INSERT INTO t_clear VALUES (1, '1')", /in the clear/));

  test('a sharding key that is stored differently each time can be unique', async () => {
    await rig.same('CREATE TABLE t_card (phone varchar(20) PRIMARY KEY, n int)');
    await rig.same("INSERT INTO t_card VALUES ('1', 0), ('2', 0)");
    const upsert = rig.isMysql ? 'ON DUPLICATE KEY UPDATE' : 'ON CONFLICT (phone) DO UPDATE SET';
    await rig.same(`INSERT INTO t_card VALUES ('2', 1), ('3', 1) ${upsert} n = 2`);
    await rig.same('SELECT * FROM t_card');
  });

  test('an encrypted sharding key places rows by its plaintext', async () => {
    await rig.same('CREATE TABLE t_sim (phone varchar(20) PRIMARY KEY, n int)');
    await rig.same("INSERT INTO t_sim VALUES ('13012345678', 0), ('11', 1), ($1, 1)", ['13']);
    const [sql, data] = rig.isMysql
      ? ["LOAD DATA LOCAL INFILE 'f' INTO TABLE t_sim", '14\t0\n']
      : ['COPY t_sim FROM STDIN', '14\t0\n'];
    for (const client of [rig.oracle.subject, rig.oracle.reference])
      await rig.load(client, sql, data);
    expect(await rig.onShards((n) => `SELECT n - ${n} FROM t_sim_${n}`)).toEqual(
      Array(4).fill([0]),
    );
    await rig.same("SELECT * FROM t_sim WHERE phone IN ('11', '14', '15')");
    expect(await rig.rows("PREVIEW SELECT n FROM t_sim WHERE phone = '13012345678'")).toEqual([
      ['ds_0', expect.stringContaining('qEmE7xRzW0d7EotlOAt6ww==')],
    ]);
  });
});
