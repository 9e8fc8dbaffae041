import type { DataMap } from '@shardloom/spi';
import { expect, test } from 'vitest';
import { strands } from '../src/distsql/index.ts';

const by = (shardingColumn: string, shardingAlgorithmName: string): DataMap => ({
  standard: { shardingColumn, shardingAlgorithmName },
});
const inline = { 'algorithm-expression': 'ds_${id % 2}' };
const algorithms = {
  source: { type: 'INLINE', props: inline },
  two: { type: 'MOD', props: { 'sharding-count': '2' } },
};
const own = { actualDataNodes: 'ds_${0..1}.own', databaseStrategy: by('id', 'source') };
const tables = { own, heir: { actualDataNodes: 'ds_${0..1}.heir' }, bare: null };
const auto = { actualDataSources: 'ds_0,ds_1', shardingStrategy: by('id', 'two') };
const rule: DataMap = {
  tables,
  autoTables: { auto },
  defaultShardingColumn: 'id',
  defaultDatabaseStrategy: { standard: { shardingAlgorithmName: 'source' } },
  shardingAlgorithms: algorithms,
};

const withOwn = (changes: DataMap): DataMap => ({
  tables: { ...tables, own: { ...own, ...changes } },
});
const defining = (changes: DataMap): DataMap => ({
  shardingAlgorithms: { ...algorithms, ...changes },
});

test.each<[string, DataMap, string[]]>([
  ['a column', withOwn({ databaseStrategy: by('other', 'source') }), ['own']],
  ['the case of a column', withOwn({ databaseStrategy: by('ID', 'source') }), []],
  ['no strategy', withOwn({ databaseStrategy: { none: null } }), ['own']],
  ['a default that says the same', withOwn({ databaseStrategy: null }), []],
  ['none in place of nothing', withOwn({ tableStrategy: { none: null } }), []],
  ['the order of nodes', withOwn({ actualDataNodes: 'ds_1.own,ds_0.own' }), ['own']],
  ['the spelling of nodes', withOwn({ actualDataNodes: 'ds_0.own, ds_1.own' }), []],
  ['a placeholder', withOwn({ actualDataNodes: '${env:NODES}' }), ['own']],
  ['a key generator', withOwn({ keyGenerateStrategy: { column: 'id' } }), []],
  ['an auditor', withOwn({ auditStrategy: { auditorNames: ['a'] } }), []],
  ['a binding', { bindingTables: ['own,heir'] }, []],
  ['the default column', { defaultShardingColumn: 'other' }, ['heir', 'bare']],
  ['the default database strategy', { defaultDatabaseStrategy: null }, ['heir', 'bare']],
  ['the default table strategy', { defaultTableStrategy: by('id', 'two') }, ['own', 'heir']],
  ['a type', defining({ two: { ...algorithms.two, type: 'HASH_MOD' } }), ['auto']],
  ['the case of a type', defining({ two: { ...algorithms.two, type: 'mod' } }), []],
  [
    'a shared algorithm',
    defining({ source: { type: 'INLINE', props: { 'algorithm-expression': 'ds_${id & 1}' } } }),
    ['own', 'heir', 'bare'],
  ],
  [
    'a prop that changes nothing',
    defining({
      source: {
        type: 'INLINE',
        props: { ...inline, 'allow-range-query-with-inline-sharding': 'true' },
      },
    }),
    [],
  ],
  [
    "an algorithm's name",
    {
      ...defining({ twin: algorithms.two }),
      autoTables: { AUTO: { ...auto, shardingStrategy: by('id', 'twin') } },
    },
    [],
  ],
  [
    'the order of sources',
    { autoTables: { auto: { ...auto, actualDataSources: 'ds_1,ds_0' } } },
    ['auto'],
  ],
])('a change of %s', (_, changes, moved) => {
  expect(strands(rule, { ...rule, ...changes })).toEqual({ moved });
});
