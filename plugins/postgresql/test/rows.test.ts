import { findPostgres, startPostgres } from '@shardloom/testkit';
import fc from 'fast-check';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { rowCodec } from '../src/rows/index.ts';

const codecOf = (type, format = 'binary', userTypes = new Map()) =>
  rowCodec.type({ type, format }, userTypes);
const sample = (arbitrary, numRuns = 300) => fc.sample(arbitrary, { seed: 5, numRuns });

const integers = (bits) => fc.bigInt(-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n).map(String);
const digits = fc.string({ unit: fc.constantFrom(...'00001599'), maxLength: 14 });
const finite = fc
  .tuple(fc.constantFrom('', '-'), digits, digits, fc.constantFrom(0, 0, 0, 7, -9, 40, -1100))
  .map(([sign, whole, fraction, exponent]) => `${sign}0${whole}.${fraction}e${exponent}`);
const specials = ['NaN', 'Infinity', '-Infinity'];
const numerics = [...sample(finite, 1000), ...specials, '1.0', '1.00', '-1', '-1.0001', '0.000'];
const texts = sample(fc.string({ unit: fc.constantFrom(...' \tab~é\uffee😀'), maxLength: 4 }));
const moments = [
  ...sample(fc.date({ min: new Date('1000'), max: new Date('3000'), noInvalidDate: true })).map(
    (date) => date.toISOString(),
  ),
  'infinity',
  '-infinity',
];
const intervals = sample(fc.tuple(fc.integer(), fc.integer(), fc.integer())).map(
  ([months, days, hours]) => `${months} months ${days} days ${hours} hours`,
);

test('rows are framed and opened again', () => {
  const cell = fc.option(fc.uint8Array().map((bytes) => Buffer.from(bytes)));
  const property = fc.property(fc.array(fc.tuple(cell, cell, cell)), fc.nat(3), (table, width) => {
    const rows = table.map((cells) => rowCodec.row(cells));
    expect(rowCodec.rows(rowCodec.batch(rows)).map((row) => rowCodec.cells(row))).toEqual(table);
    expect(rows.map((row) => rowCodec.cell(row, 2))).toEqual(table.map((cells) => cells[2]));
    expect(rowCodec.batch(rows, width)).toEqual(
      rowCodec.batch(table.map((cells) => rowCodec.row(cells.slice(0, width)))),
    );
  });
  fc.assert(property, { seed: 6 });
  expect(rowCodec.row([Buffer.from('a'), null]).toString('hex')).toBe(
    '440000000f00020000000161ffffffff',
  );
});

test('only what is exact is offered', () => {
  expect(codecOf(23, 'text').key).toBeUndefined();
  expect(codecOf(701).exact).toBeUndefined();
  expect(codecOf(3802)).toEqual({ name: 'jsonb', collatable: false });
  expect([19, 25, 1042, 1043, 17].map((type) => codecOf(type).collatable)).toEqual([
    true,
    true,
    true,
    true,
    false,
  ]);
});

test.each(
  [
    [21, 2n ** 15n],
    [23, -(2n ** 31n) - 1n],
    [20, 2n ** 63n],
    [1700, 10n ** 131_072n],
  ].map(([type, digits]) => ({ type, digits })),
)('type $type overflows', ({ type, digits }) => {
  for (const format of ['text', 'binary']) {
    expect(() => codecOf(type, format).exact.encode({ digits, scale: 0 })).toThrow(
      expect.objectContaining({ diagnostic: expect.objectContaining({ code: '22003' }) }),
    );
  }
});

describe.skipIf(!(await findPostgres()))('against a server', () => {
  const labels = ['sad', 'ok', 'égal', ...'zyxwvutsrq'];
  let server, client;
  const query = async (sql, ...values) => (await client.query(sql, values)).rows;

  beforeAll(async () => {
    server = await startPostgres();
    client = new pg.Client(await server.createDatabase('rows'));
    await client.connect();
    await query(`CREATE TYPE mood AS ENUM ('${labels.join("', '")}')`);
  });
  afterAll(async () => {
    await client?.end();
    await server?.stop();
  });

  test.each([
    ['bool', ['t', 'f', 't']],
    ['"char"', ['', 'a', 'Z', '\\200', '\\377']],
    ['int2', sample(integers(16n))],
    ['int4', sample(integers(32n))],
    ['int8', sample(integers(64n))],
    ['oid', sample(fc.nat(2 ** 32 - 1))],
    ['money', sample(integers(50n))],
    ['numeric', numerics],
    ['float4', [...sample(fc.float()), ...specials, '-NaN', '0', '-0']],
    ['float8', [...sample(fc.double()), ...specials, '-NaN', '0', '-0']],
    ['text', texts],
    ['varchar', texts],
    ['name', texts],
    ['bpchar', texts],
    [
      'bytea',
      sample(fc.uint8Array({ maxLength: 3 })).map(
        (bytes) => `\\x${Buffer.from(bytes).toString('hex')}`,
      ),
    ],
    ['uuid', sample(fc.uuid())],
    ['date', moments],
    ['time', [...moments.slice(0, -2).map((moment) => moment.slice(11, 23)), '24:00']],
    ['timestamp', moments],
    ['timestamptz', moments],
    ['interval', [...intervals, '1 month', '30 days', '720 hours', '1 day -1 microsecond']],
    ['mood', labels],
  ])('keys of %s rank as the server ranks the values', async (type, values) => {
    const [{ id, send }] = await query(
      'SELECT oid AS id, typsend AS send FROM pg_type WHERE oid = $1::regtype',
      type,
    );
    const rows = await query(
      `SELECT ${send}(v) AS cell, dense_rank() OVER (ORDER BY v)::int AS rank
       FROM (SELECT t::${type} AS v FROM unnest($1::text[]) t) s`,
      values.map(String),
    );
    const { key } = codecOf(
      id,
      'binary',
      new Map(type === 'mood' ? [[id, { name: type, labels }]] : []),
    );
    const keys = rows.map(({ cell }) => key(cell));
    const ascending = [...new Set(keys)].sort();
    expect(keys.map((each) => ascending.indexOf(each) + 1)).toEqual(rows.map(({ rank }) => rank));
  });

  test.each([
    ['int2', 21, 'int2send', sample(integers(16n))],
    ['int4', 23, 'int4send', sample(integers(32n))],
    ['int8', 20, 'int8send', sample(integers(64n))],
    ['numeric', 1700, 'numeric_send', [...numerics, '9e131071', '1e-16383']],
  ])('%s is read and written as the server does it', async (type, id, send, values) => {
    const [text, binary] = [codecOf(id, 'text').exact, codecOf(id).exact];
    const rows = await query(
      `SELECT t::${type}::text AS shown, ${send}(t::${type}) AS cell FROM unnest($1::text[]) t`,
      values,
    );
    expect(rows.map(({ cell }) => String(text.encode(binary.decode(cell))))).toEqual(
      rows.map(({ shown }) => shown),
    );
    expect(
      rows.map(({ shown }) => binary.encode(text.decode(Buffer.from(shown))).toString('hex')),
    ).toEqual(rows.map(({ cell }) => cell.toString('hex')));
  });

  test('averages have the digits of AVG, and of division by any count', async () => {
    const counts = sample(
      fc.oneof(fc.bigInt(1n, 12n), fc.bigInt(9990n, 10010n), fc.bigInt(1n, 2n ** 62n)),
      numerics.length,
    );
    const averagesOf = (type) =>
      `SELECT sum(v::${type})::text AS sum, count(*) AS count, avg(v::${type})::text AS average
       FROM unnest($1::text[]) WITH ORDINALITY u(v, n) GROUP BY floor(sqrt(n * 9))`;
    const rows = [
      ...(await query(averagesOf('numeric'), numerics)),
      ...(await query(averagesOf('int4'), sample(integers(32n)))),
      ...(await query(averagesOf('int8'), sample(integers(64n)))),
      ...(await query(
        'SELECT s::text AS sum, c AS count, (s / c)::text AS average FROM unnest($1::numeric[], $2::int8[]) u(s, c)',
        numerics,
        counts.map(String),
      )),
    ];
    const { decode, encode } = codecOf(1700, 'text').exact;
    const ours = rows.map(({ sum, count }) =>
      String(encode(rowCodec.average(decode(Buffer.from(sum)), BigInt(count)))),
    );
    expect(ours).toEqual(rows.map(({ average }) => average));
  });
});

test('an unknown enum label is an error', () => {
  const { key } = codecOf(70_000, 'binary', new Map([[70_000, { name: 'mood', labels: ['ok'] }]]));
  expect(() => key(Buffer.from('new'))).toThrow('the enum mood has a label');
});
