import { describe, expect, test } from 'vitest';
import { agree } from '../src/rule/index.ts';
import { by, inline, int, long, mod, nodesFor, read, text } from './rule-support.ts';

const nothing = { type: 'null' };
const shardingAlgorithms = {
  source: inline('ds_${user_id % 2}'),
  orders: inline('t_order_${order_id % 2}'),
  two: mod(2),
  four: mod(4),
};
const orders = {
  actualDataNodes: 'ds_${0..1}.t_order_${0..1}',
  databaseStrategy: by('user_id', 'source'),
  tableStrategy: by('order_id', 'orders'),
};
const rule = (more) => ({ shardingAlgorithms, ...more });
const withOrders = (changes) => rule({ tables: { t_order: { ...orders, ...changes } } });

describe('layout', () => {
  const [table] = read(withOrders({}));

  test('the levels meet in one node', () => {
    expect(table.levels.map(({ column }) => column)).toEqual(['user_id', 'order_id']);
    expect(nodesFor(table, int(3))).toEqual(['ds_1.t_order_0', 'ds_1.t_order_1']);
    expect(nodesFor(table, int(3), long(8))).toEqual(['ds_1.t_order_0']);
  });

  test('NULL goes to the first target', () => {
    expect(nodesFor(table, nothing, int(1))).toEqual(['ds_0.t_order_1']);
    expect(nodesFor(table, int(1), nothing)).toEqual(['ds_1.t_order_0']);
  });

  test('a target outside the nodes differs from a key that has no value', () => {
    expect(table.levels[0].positions(int(-1))).toEqual(new Set());
    expect(table.levels[0].target(int(-1))).toBe('ds_-1');
    expect(table.levels[0].positions(text('x'))).toBeUndefined();
  });

  test('an auto table deals its tables out in turn', () => {
    const [auto] = read(
      rule({
        autoTables: { t: { actualDataSources: 'ds_${1..0}', shardingStrategy: by('ID', 'four') } },
      }),
    );
    expect(nodesFor(auto)).toEqual(['ds_1.t_0', 'ds_0.t_1', 'ds_1.t_2', 'ds_0.t_3']);
    expect(auto.levels.map(({ column }) => column)).toEqual(['id']);
    expect(nodesFor(auto, int(-1))).toEqual(['ds_0.t_3']);
    expect(nodesFor(auto, nothing)).toEqual(['ds_1.t_0']);
  });

  test('defaults fill in what a table leaves out, and none turns them off', () => {
    const [plain, local] = read(
      rule({
        defaultShardingColumn: 'id',
        defaultDatabaseStrategy: by(undefined, 'two'),
        defaultTableStrategy: by('k', 'two'),
        tables: {
          a: null,
          b: { actualDataNodes: 'ds_1.b_${0..1}', databaseStrategy: { none: null } },
        },
      }),
    );
    expect(plain.levels.map(({ column }) => column)).toEqual(['id']);
    expect(nodesFor(plain, int(5))).toEqual(['ds_1.a']);
    expect(local.levels.map(({ column }) => column)).toEqual(['k']);
    expect(nodesFor(local, int(4))).toEqual(['ds_1.b_0']);
  });

  test('a table strategy alone will do where table names do not repeat', () => {
    const [spread] = read(
      withOrders({
        actualDataNodes: 'ds_0.t_order_0, ds_1.t_order_1',
        databaseStrategy: undefined,
      }),
    );
    expect(nodesFor(spread, int(1))).toEqual(['ds_1.t_order_1']);
  });

  test('unused definitions get a warning', () => {
    const warnings = [];
    read(rule({ keyGenerators: { a: { type: 'UUID' } }, shardingCache: {} }), { warnings });
    expect(warnings).toEqual([
      'keyGenerators is not supported and is ignored',
      'shardingCache is not supported and is ignored',
    ]);
  });
});

test.each([
  [withOrders({ actualDataNodes: 'ds_${0..2}.t' }), 'unknown data source "ds_2" [ds_0,ds_1]'],
  [withOrders({ actualDataNodes: 'ds_0.t, ds_0.T' }), '"ds_0.T" is listed twice'],
  [withOrders({ actualDataNodes: 't_${0..1}' }), 'not of the form data_source.table'],
  [withOrders({ actualDataNodes: 'ds_0.t_${0..}' }), 'actualDataNodes: invalid inline expression'],
  [withOrders({ actualDataNodes: undefined }), 'a table strategy needs actualDataNodes'],
  [withOrders({ actualDataNode: 'x' }), 'actualDataNode'],
  [withOrders({ tableStrategy: by('id', 'order') }), 'unknown sharding algorithm "order" [source,'],
  [withOrders({ tableStrategy: by(undefined, 'two') }), 'it needs a shardingColumn'],
  [withOrders({ tableStrategy: { ...by('id', 'two'), none: null } }), 'choose one of'],
  [withOrders({ tableStrategy: { none: '' } }), 'needs a tableStrategy'],
  [withOrders({ databaseStrategy: undefined }), 'needs a databaseStrategy'],
  [rule({ tables: { t: null } }), 'needs a databaseStrategy'],
  [withOrders({ tableStrategy: { complex: {} } }), 'the complex strategy is not supported'],
  [rule({ defaultTableStrategy: { hint: {} } }), 'the hint strategy is not supported'],
  [withOrders({ keyGenerateStrategy: {} }), 'key generators are not supported'],
  [rule({ defaultAuditStrategy: {} }), 'auditors are not supported'],
  [rule({ broadcastTables: ['t'] }), '!BROADCAST'],
  [rule({ tables: { t_order: orders, T_ORDER: orders } }), 'configured twice'],
  [rule({ tables: { t_order: orders, other: orders } }), 'also belongs to "t_order"'],
  [rule({ autoTables: { t: { shardingStrategy: by('order_id', 'orders') } } }), 'such as MOD'],
  [{ ...withOrders({}), bindingTables: ['t_order, t_item'] }, '"t_item" is not a sharded table'],
])('mistake %#', (config, problem) => {
  expect(() => read(config)).toThrow(problem);
});

describe('bound tables', () => {
  const table = (name, more = {}) => ({
    actualDataNodes: `ds_0.${name}_\${0..3}`,
    tableStrategy: by('id', name),
    ...more,
  });
  const bind = (a, b, changes = {}) =>
    read({
      tables: { a: table('a'), b: table('b', changes) },
      shardingAlgorithms: { a, b, one: mod(1) },
      bindingTables: ['a, B'],
    });

  test('entries that share a table make one group', () => {
    const auto = { shardingStrategy: by('id', 'four') };
    const tables = read(
      rule({
        autoTables: { a: auto, b: auto, c: auto, d: auto },
        bindingTables: ['a,b', 'named:c,b'],
      }),
    );
    expect(tables.map(({ group }) => group)).toEqual(['c', 'c', 'c', 'd']);
  });

  test('they may differ on keys that one of them cannot hold', () => {
    expect(bind(mod(4), inline('b_${id % 4}')).map(({ group }) => group)).toEqual(['a', 'a']);
  });

  test.each([
    [mod(4), { actualDataNodes: 'ds_0.b_${0..2}' }, 'they have 4 and 3 nodes'],
    [mod(4), { actualDataNodes: 'ds_1.b_${0..3}' }, 'node 1 of each'],
    [mod(4), { databaseStrategy: by('id', 'one') }, 'strategy that the other lacks'],
    [mod(4), { actualDataNodes: 'ds_0.b_${3..0}' }, 'equal int keys'],
    [mod(2), {}, 'equal int keys'],
    [inline('b_${(id % 4).abs()}'), {}, 'equal int keys'],
    [inline('b_${id.hashCode() & 3}'), {}, 'equal long keys'],
  ])('mismatch %#', (algorithm, changes, problem) => {
    expect(() => bind(mod(4), algorithm, changes)).toThrow(problem);
  });

  test('int and long keys part ways under a hash, but not under a modulus', () => {
    const [a, b] = bind(inline('a_${id.hashCode() & 3}'), inline('b_${id.hashCode() & 3}'));
    expect(agree(a, ['long'], b, ['long'])).toBe(true);
    expect(agree(a, ['int'], b, ['long'])).toBe(false);
    const [c, d] = bind(mod(4), mod(4));
    expect(agree(c, ['int'], d, ['long'])).toBe(true);
    expect(agree(c, ['int'], d, ['text'])).toBe(false);
  });
});
