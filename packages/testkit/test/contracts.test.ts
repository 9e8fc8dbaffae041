import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import encrypt from '../../../plugins/encrypt/src/index.ts';
import files from '../../../plugins/files/src/index.ts';
import sharding from '../../../plugins/sharding/src/index.ts';
import { checkEncryptor, checkShardingAlgorithm, checkSource } from '../src/index.ts';

const pluginOf = (kind, service) => ({
  name: 'mine',
  spi: 1,
  services: [{ kind, type: 'mine', service }],
});

test.each([
  [{ spi: 2 }, {}, /needs SPI version 2/],
  [{}, { type: 'other' }, /provides no encryptor of the type "other"/],
  [{}, { props: { key: 1 } }, /leaves out "key"/],
])('a plugin with %j fails for %j', (change, entry, message) => {
  const plugin = { ...pluginOf('encryptor', { props: [] }), ...change };
  expect(() => checkEncryptor(plugin, { type: 'mine', ...entry })).toThrow(message);
});

describe('sharding algorithms', () => {
  const months = ['01-01', '01-31', '02-01', '03-15', '04-30'].map((day) => ({
    type: 'time',
    value: `2024-${day} 00:00:00.000000`,
  }));
  const lower = '2024-01-01 00:00:00';
  const upper = '2024-04-30 23:59:59';

  test.each([
    ['MOD', { 'sharding-count': 4 }],
    ['HASH_MOD', { 'sharding-count': 4 }],
    ['INLINE', { 'algorithm-expression': 't_${id % 4}' }],
    ['HINT_INLINE', { 'algorithm-expression': 't_${value % 4}' }],
    ['COMPLEX_INLINE', { 'algorithm-expression': 't_${(a + b) % 4}' }, { columns: ['a', 'b'] }],
    ['VOLUME_RANGE', { 'range-lower': 10, 'range-upper': 210, 'sharding-volume': 100 }],
    ['BOUNDARY_RANGE', { 'sharding-ranges': '1,10,100' }],
    [
      'INTERVAL',
      {
        'datetime-pattern': 'yyyy-MM-dd HH:mm:ss',
        'datetime-lower': lower,
        'datetime-upper': upper,
        'sharding-suffix-pattern': 'MM',
        'datetime-interval-unit': 'MONTHS',
      },
      { keys: months, targets: ['t_01', 't_02', 't_03', 't_04'] },
    ],
  ])('%s keeps the contract', (type, props, more = {}) => {
    expect(() => checkShardingAlgorithm(sharding, { type, props, ...more })).not.toThrow();
  });

  const exact = ({ value }) => (typeof value === 'bigint' ? `t_${value & 3n}` : undefined);
  const standard = (sharder) => () => ({ standard: () => ({ exact, ...sharder }) });
  let count = 0;

  test.each([
    [/none of the methods/, () => ({})],
    [/not always give the same/, standard({ exact: () => `t_${count++ % 4}` })],
    [/not always give the same/, (name = `t_${count++ % 4}`) => standard({ exact: () => name })()],
    [/must get one of the targets/, standard({ exact: () => 't_9' })],
    [/must give a name/, standard({ exact: async () => 't_0' })],
    [/may throw only a SqlError/, standard({ exact: ({ value }) => `t_${value & 3n}` })],
    [/as an int/, standard({ exact: (key) => (key.type === 'long' ? exact(key) : 't_0') })],
    [
      /leaves out t_/,
      standard({
        range: (ends) => Object.values(ends).flatMap((end) => (end ? (exact(end) ?? []) : [])),
      }),
    ],
    [
      /without "id" it leaves out/,
      () => ({ complex: (columns) => ({ columns, exact: ([key]) => (key ? exact(key) : 't_0') }) }),
    ],
  ])('one fails with %s', (message, make) => {
    const plugin = pluginOf('sharding algorithm', { create: () => make() });
    expect(() => checkShardingAlgorithm(plugin, { type: 'mine' })).toThrow(message);
  });
});

describe('encryptors', () => {
  const key = Buffer.alloc(32, 7).toString('base64');

  test.each([
    ['AES_GCM', { 'key-id': 'a', 'key.a': key }],
    ['HMAC', { key }],
    ['AES', { 'aes-key-value': 'a secret', 'digest-algorithm-name': 'SHA-1' }],
    ['RC4', { 'rc4-key-value': 'a secret' }],
    ['MD5', {}],
    ['CHAR_DIGEST_LIKE', {}],
  ])('%s keeps the contract', (type, props) => {
    expect(() => checkEncryptor(encrypt, { type, props })).not.toThrow();
  });

  const hex = (text) => Buffer.from(text).toString('hex');
  const read = (encoding) => (stored) => Buffer.from(stored, 'hex').toString(encoding);

  test.each([
    [/identity/, { identity: undefined }],
    [/and no text/, { encrypt: (text) => Buffer.from(text) }],
    [/contains the plaintext/, { encrypt: (text) => text, isCertain: () => true }],
    [/at its size/, { size: 2 }],
    [/repeats itself/, { randomised: true }],
    [/does not say "randomised"/, { encrypt: () => String(Math.random()) }],
    [/as ASCII/, { encrypt: (text) => `${hex(text)} ` }],
    [/as a whole/, { encrypt: (text) => `.${hex(text)}`, isCertain: () => true }],
    [/would not fit/, { encrypt: () => 'x'.repeat(204), decrypt: () => '' }],
    [/does not get 'é' back/, { decrypt: read('latin1') }],
    [/two texts alike/, { encrypt: (text) => hex(text.toLowerCase()) }],
    [/what it has not written/, { decrypt: read('utf8') }],
  ])('one fails with %s', (message, change) => {
    const plugin = pluginOf('encryptor', {
      create: () => ({ identity: 'hex', encrypt: hex, ...change }),
    });
    expect(() => checkEncryptor(plugin, { type: 'mine' })).toThrow(message);
  });
});

describe('sources', () => {
  test.each(['scannable', 'filterable'])(
    'a folder of %s files keeps the contract',
    async (flavor) => {
      const folder = await mkdtemp(join(tmpdir(), 'shardloom-contract-'));
      onTestFinished(() => rm(folder, { recursive: true }));
      await writeFile(
        join(folder, 'sales.csv'),
        'id,city,amount,day,paid\n9,Oslo,1.50,2024-01-31,true\n10,,-2.25,2024-02-01,false\n11,Rome,,,\n',
      );
      await expect(checkSource(files, { url: 'file:.', folder, props: { flavor } })).resolves.toBe(
        undefined,
      );
    },
  );

  const columns = [
    { name: 'n', type: { name: 'int' } },
    { name: 'word', type: { name: 'text' } },
  ];
  const rows = [
    ['9', 'nine'],
    ['10', 'ten'],
    ['11', null],
  ];
  const once = [rows].values();
  const byText = (row, { column, operator, values }) => operator !== '<' || row[column] < values[0];

  test.each([
    [/neither scan nor filter/, { scan: undefined }],
    [/unknown type/, { columns: [{ name: 'n', type: 'int' }] }],
    [/one name/, { columns: [columns[0], columns[0]] }],
    [/must yield batches/, { scan: () => rows }],
    [/has 1 cells/, { scan: () => [[['1']]] }],
    [/t\.n: 1 is not null or int/, { scan: () => [[[1, 'one']]] }],
    [/t\.n: '2147483648' is not/, { scan: () => [[['2147483648', 'one']]] }],
    ...[
      ['date', '2023-02-29'],
      ['time', '12:60:00'],
      ['timestamp', '2024-13-01 00:00:00'],
    ].map(([name, cell]) => [
      RegExp(`is not null or ${name}`),
      { columns: [{ name: 'at', type: { name } }], scan: () => [[[cell]]] },
    ]),
    [/t\.n: '1.5' is not/, { scan: () => [[['1.5', 'one']]] }],
    [/second reading/, { scan: () => once }],
    [
      /at most 100000 rows/,
      {
        *scan() {
          for (;;) yield rows;
        },
      },
    ],
    [/not those columns/, { filter: () => [rows] }],
    [
      /"<".* leaves out \["nine","9"\]/,
      {
        filter: ({ columns, filters }) => [
          rows
            .filter((row) => filters.every((filter) => byText(row, filter)))
            .map((row) => columns.map((at) => row[at])),
        ],
      },
    ],
  ])('one fails with %s', async (message, change) => {
    const table = { columns, scan: () => [rows], ...change };
    const plugin = pluginOf('source', () => ({ tables: () => ['t'], table: () => table }));
    await expect(checkSource(plugin, { url: 'mine:' })).rejects.toThrow(message);
  });
});
