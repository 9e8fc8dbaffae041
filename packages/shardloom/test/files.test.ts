import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { filesConfiguration, query } from '../src/query/query.ts';

async function folderWith(files) {
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-files-'));
  for (const [name, bytes] of Object.entries(files)) await writeFile(join(folder, name), bytes);
  return folder;
}

async function rowsIn(folder, sql = 'SELECT * FROM t', props = {}) {
  let text = '';
  const output = new Writable({ write: (chunk, _, done) => done(void (text += chunk)) });
  const { signal } = new AbortController();
  await query({
    configuration: filesConfiguration(folder, props),
    plugins: [],
    sql,
    format: 'json',
    output,
    signal,
  });
  return JSON.parse(text);
}

const read = async (name, bytes, props) =>
  rowsIn(await folderWith({ [name]: bytes }), undefined, props);

const clean = 'id,name,zip,price,day\n1,"Zoë, Jr",007,1234.5,2024-01-31\n2,,10115,,2024-02-01\n';
const expected = [
  { id: 1, name: 'Zoë, Jr', zip: '007', price: 1234.5, day: '2024-01-31' },
  { id: 2, name: '', zip: '10115', price: null, day: '2024-02-01' },
];

test.each([
  ['as it is', 't.csv', clean],
  ['with a mark, CRLF and capitals', 'T.CSV', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
  ['with old line ends', 't.csv', clean.replaceAll('\n', '\r')],
  ['with the end mark of DOS', 't.csv', `${clean}\x1a`],
  ['in two parts', 't.csv', clean.replace('\n2', '\n\ufeffid,name,zip,price,day\n2')],
  ['zipped', 't.csv.gz', gzipSync(clean)],
  [
    'with a title and blank lines',
    't.csv',
    `Prices, in euros\n\n${clean.replace('\n2', '\n\n,,,,\n2')}\n\n`,
  ],
  ['with spaces after its commas', 't.csv', clean.replace(/,(?! )/g, ', ')],
  ['with a padded title', 't.csv', `Prices,,,,\n${clean}`],
  [
    'by a German spreadsheet',
    't.csv',
    'sep=;\nid;name;zip;price;day\n1;Zoë, Jr;007;1.234,5;31.01.2024\n2;;10115;;01.02.2024\n',
  ],
  [
    'by an American one',
    't.tsv',
    'id\tname\tzip\tprice\tday\t\n1\tZoë, Jr\t007\t1,234.50\t1/31/2024\t\n2\t\t10115\t\t2/1/2024\t\n',
  ],
  [
    'with types',
    't.csv',
    clean.replace(/.*/, 'id:long,name:string,zip:string,price:"decimal(9,1)",day:date'),
  ],
  ['as JSON', 't.json', `/* note */ ${JSON.stringify(expected)}`],
  [
    'as lines of JSON, keys in any order',
    't.jsonl',
    `${JSON.stringify(expected[0])}\r\n\r\n{"day":"2024-02-01","ZIP":"10115","name":"","id":2}`,
  ],
])('a table saved %s has the same rows', async (_, name, bytes) => {
  expect(await read(name, bytes)).toEqual(expected);
});

test.each([
  [
    'a,b\n1,01/02/2024\n',
    /line 2, column "b".*ambiguous.*date-order/,
    { 'date-order': 'mdy' },
    { a: 1, b: '2024-01-02' },
  ],
  [
    'a,b,c\nx,y,1\nTotal,,1\n',
    /line 3.*option totals/,
    { totals: 'skip' },
    { a: 'x', b: 'y', c: 1 },
  ],
  ['a,b,c\n,kg,[m/s]\nx,1,2\n', /line 2.*option units/, { units: 'skip' }, { a: 'x', b: 1, c: 2 }],
  ['a;b\n\n-;€\n1;2,5\n', /line 3.*option units/, { units: 'skip' }, { a: 1, b: 2.5 }],
  [
    'a;b\n1;1.234\n',
    /line 2, column "b".*decimal-mark/,
    { 'decimal-mark': ',' },
    { a: 1, b: 1234 },
  ],
  [
    Buffer.from('a\né\n', 'latin1'),
    /not utf-8.*option encoding/,
    { encoding: 'windows-1252' },
    { a: 'é' },
  ],
  [Buffer.from('a\nb\n', 'utf16le'), /option encoding/, { encoding: 'utf-16le' }, { a: 'b' }],
  [
    'a:int,b\nN/A,"x\ny"\n',
    /t\.csv, line 2, column "a".*option null/,
    { null: 'N/A' },
    { a: null, b: 'x\ny' },
  ],
])('%j is an error that an option settles', async (bytes, message, props, row) => {
  await expect(read('t.csv', bytes)).rejects.toThrow(message);
  expect(await read('t.csv', bytes, props)).toEqual([row]);
});

test.each([
  ['t.csv', 'a,b:int\n"x\ny",1\nz,1.5\n', /line 4, column "b"/],
  ['t.csv', 'a:byte\n128\n', /line 2/],
  ['t.csv', 'a:date\n2023-02-29\n', /line 2/],
  ['t.csv', 'a,b\n1,2\n1,2\n1,2\n1,2\n3,4,5\n', /line 6: it has 3 cells/],
  ['t.csv', 'a,b\n1,2\n3,"4\n5,6\n', /line 3.*quote/],
  ['t.csv', 'a,b\n1,"x\n2,"y"\n3,z\n', /line 2.*quote/],
  ['t.csv', 'a,A\n1,2\n', /two columns/],
  ['t.csv.gz', gzipSync(clean).subarray(0, 40), /cannot be read/],
  ['t.json', '[{"a": 1},\n{"a": }]', /line 2/],
  ['t.json', '[{"a": 1}', /JSON/],
  ['t.parquet', 'nonsense', /t\.parquet/],
])('%s with %j is refused', (name, bytes, message) =>
  expect(read(name, bytes)).rejects.toThrow(message),
);

test.each([
  ['a,b\nx,kg\ny,1\n', {}],
  ['a,b\n,kg\ny,g\n', {}],
  ['a,b\n,n/a\ny,1\n', {}],
  ['a,b\n,kg\ny,1\n', { units: 'keep' }],
])('%j starts with a row of data', async (bytes, props) => {
  expect(await read('t.csv', bytes, props)).toHaveLength(2);
});

test('a separator in a value does not make a header of it', async () => {
  expect(await read('t.csv', 'note\na\nb\nx;y\n')).toEqual(
    ['a', 'b', 'x;y'].map((note) => ({ note })),
  );
  expect(await read('t.csv', 'Title\nSubtitle\na;b\n1;2\n')).toEqual([{ a: 1, b: 2 }]);
});

test('digits that no double holds are kept', async () => {
  const folder = await folderWith({ 't.csv': 'a\n12345678901234567.1234567\n1.5\n' });
  expect(await rowsIn(folder, 'SELECT max(a)::text AS a FROM t')).toEqual([
    { a: '12345678901234567.1234567' },
  ]);
});

describe('a query in DuckDB', async () => {
  const folder = await folderWith({ 't.csv': 'id,name\n2,abc\n' });

  test.each([
    ["SELECT count(*) AS v FROM t WHERE id + 0 > 1 AND (id > '1.6' OR false)", 1],
    ["SELECT count(*) AS v FROM t WHERE id IN ('1.6', '3') OR id BETWEEN '2.2' AND '4'", 0],
    ["SELECT id * '1.25' AS v FROM t", 2.5],
    ['SELECT stream IS NULL AS v FROM (SELECT id AS stream FROM t) AS s', false],
    ['SELECT 16777217::float AS v /* a */ FROM t -- b\n WHERE true', 16777217],
  ])('answers %s', async (sql, v) => expect(await rowsIn(folder, sql)).toEqual([{ v }]));

  test.each([
    ["SELECT * FROM t WHERE name ~ 'b'", /operator ~/],
    ["SELECT * FROM t WHERE name SIMILAR TO 'a%'", /SIMILAR TO/],
    ['SELECT 0.12345::numeric FROM t', /no stated size/],
    ['SELECT * FROM t /* /* */ , duckdb_settings() --*/\n WHERE true', /nested comment/],
  ])('refuses %s', (sql, reason) => expect(rowsIn(folder, sql)).rejects.toThrow(reason));
});

test('any text survives CSV', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a1,;"\n\r\t é😀\\') });
  const rows = fc.sample(fc.tuple(cell, cell), { seed: 3, numRuns: 400 });
  const lines = rows.map((row, at) =>
    [at, ...row.map((each) => `"${each.replaceAll('"', '""')}"`)].join(),
  );
  expect(await read('t.csv', `id,a,b\n${lines.join('\n')}`)).toEqual(
    rows.map(([a, b], id) => ({ id, a, b })),
  );
});

test('Parquet is read with its own types', async () => {
  const folder = await folderWith({});
  const connection = await (await DuckDBInstance.create()).connect();
  await connection.run(
    `COPY (SELECT 1.50 AS d, DATE '2024-01-31' AS day, [1, 2] AS list) TO '${folder}/t[1].parquet'`,
  );
  expect(await rowsIn(folder, 'SELECT * FROM "t[1]"', { flavor: 'scannable' })).toEqual([
    { d: 1.5, day: '2024-01-31', list: [1, 2] },
  ]);
});

describe.each(['scannable', 'filterable', 'translatable'])(
  'past the sample, a %s file',
  (flavor) => {
    const lines = Array.from({ length: 45_000 }, (_, at) => `${at},${at % 10},w${at % 3}`).join(
      '\n',
    );
    const sql = "SELECT count(*) AS n, max(k) AS k FROM t WHERE id >= 44990 AND w <> 'w1'";
    const ending = async (header, last, own = sql) =>
      rowsIn(await folderWith({ 't.csv': `${header}\n${lines}\n${last}\n` }), own, { flavor });

    test('has the same rows', async () => {
      expect(await ending('id,k,w', ',,\n45000,12,')).toEqual([{ n: 8, k: 12 }]);
      expect(await ending('id,k,w', ',,', 'SELECT count(*) AS n FROM t')).toEqual([{ n: 45_000 }]);
    });
    test('has no row for totals or a repeated header', async () => {
      await expect(ending('id,k,w', 'Total,5,', 'SELECT sum(k) FROM t')).rejects.toThrow('totals');
      expect(await ending('id,k,w', 'id,k,w', 'SELECT count(w) AS n FROM t')).toEqual([
        { n: 45_000 },
      ]);
    });
    test('does not guess at an ambiguous cell', () =>
      expect(ending('id,k,w', '45000,"1,234",w0')).rejects.toThrow(/ambiguous.*decimal-mark/));
    test('reads dates as strictly', async () => {
      const folder = await folderWith({
        't.csv': `a:date,b,c\n${'2024-01-31,1,1\n'.repeat(45_000)}2024-01-31 10:00,1,1\n`,
      });
      await expect(rowsIn(folder, 'SELECT max(a) FROM t', { flavor })).rejects.toThrow(
        'line 45002',
      );
    });
    test('gets wider types', async () => {
      expect(await ending('id,k,w', '45000,9.5,w0')).toEqual([{ n: 8, k: 9.5 }]);
    });
    test('says where a cell does not fit', () =>
      expect(ending('id,k:int,w', '45000,9.5,w0')).rejects.toThrow('line 45002, column "k"'));
  },
);
