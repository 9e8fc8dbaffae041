import { parseConfig } from '@shardloom/config';
import { createKernel } from '@shardloom/kernel';
import { loadBalancers } from '@shardloom/readwrite-splitting';
import { describe, expect, test } from 'vitest';
import { standardPlugins, standardStages } from '../src/index.ts';

const names = ['r1', 'w', 'r2', 's', 'sr'];
const logger = { info() {}, warn() {}, error() {} };

/** Reads the rules, and stops where the sources would be reached. */
async function rolesUnder(rules) {
  const sources = names.map((name) => `  ${name}: { url: 'pglite:memory' }\n`).join('');
  const { databases, props } = parseConfig(
    {
      'global.yaml': 'authority: { users: [{ user: a, password: b }] }',
      'database-a.yaml': `databaseName: a\ndataSources:\n${sources}rules:\n${rules.map((rule) => `  - ${rule}\n`).join('')}`,
    },
    '.',
  );
  let roles;
  function openExecutor({ home, sources }) {
    const replicas = sources.filter(({ replica }) => replica).map(({ config }) => config.name);
    roles = { home, replicas };
    throw new Error('far enough');
  }
  const stages = { ...standardStages, openExecutor };
  await createKernel({ plugins: standardPlugins, stages, databases, props, logger }).catch(
    (error) => {
      if (!roles) throw error;
    },
  );
  return roles;
}

const splitting = (body) => `!READWRITE_SPLITTING { ${body} }`;
const group = (more = '', rest = '') =>
  splitting(
    `dataSourceGroups: { g: { writeDataSourceName: w, readDataSourceNames: [r1, r2], ${more} } }, ${rest}`,
  );
const balanced = (entry) => group('loadBalancerName: b', `loadBalancers: { b: ${entry} }`);
const shadow = (production, other, rest = '') =>
  `!SHADOW { dataSources: { sh: { productionDataSourceName: ${production}, shadowDataSourceName: ${other} } }, ${rest} }`;
const matching = (entry, use = 'tables: { t: { shadowAlgorithmNames: [a] } }') =>
  shadow('r1', 's', `${use}, shadowAlgorithms: { a: ${entry} }`);

describe('groups of data sources', () => {
  test.each([
    group(),
    splitting('dataSources: { g: { writeDataSourceName: w, readDataSourceNames: ["r${1..2}"] } }'),
    splitting(
      'dataSources: { g: { staticStrategy: { writeDataSourceName: w, readDataSourceNames: [r1, r2] } } }',
    ),
    splitting(
      'dataSources: { g: { type: Static, props: { write-data-source-name: w, read-data-source-names: "r1, r2" } } }',
    ),
    balanced('{ type: TRANSACTION_WEIGHT, props: { r1: 2, r2: 1 } }'),
    balanced('{ type: FIXED_REPLICA_RANDOM }'),
    balanced('{ type: FIXED_PRIMARY }'),
  ])('%s', async (rule) => {
    expect(await rolesUnder([rule])).toEqual({ home: 'w', replicas: ['r1', 'r2'] });
  });

  test.each([
    ['a', 'b'],
    ['w', 'r1'],
  ])("a replica's shadow is a replica, in a group of %s and %s", async (primary, replica) => {
    const rules = [
      splitting(
        `dataSourceGroups: { g: { writeDataSourceName: ${primary}, readDataSourceNames: [${replica}, r2] } }`,
      ),
      `!SHADOW { dataSources: { a: { productionDataSourceName: w, shadowDataSourceName: s },
          b: { productionDataSourceName: r1, shadowDataSourceName: sr } } }`,
    ];
    expect(await rolesUnder(rules)).toEqual({ home: 'w', replicas: ['r1', 'r2', 'sr'] });
  });

  test.each([
    [/unknown data source "r3"/, group().replace('r2', 'r3')],
    [/"w" is already a member of "g"/, group().replace('r2', 'w')],
    [/already a data source or group named "s"/, group().replace(' g:', ' s:')],
    [/a group of its own rule/, group().replace('r2', 'sh'), shadow('g', 's')],
    [/"sh" is already a member of "g"/, group().replace('r2', 'sh'), shadow('w', 's')],
    [/one name for each of 2/, group().replace(' g:', ' "g${0..1}":')],
    [/not discovered/, splitting('dataSources: { g: { dynamicStrategy: { name: d } } }')],
    [/unknown load balancer "b"/, group('loadBalancerName: b')],
    [/"FAIR" is not supported/, balanced('{ type: FAIR }')],
    [/"r2" has no weight/, balanced('{ type: WEIGHT, props: { r1: 1 } }')],
    [/"w" is not a read data source/, balanced('{ type: WEIGHT, props: { w: 1 } }')],
    [/unknown data source "r1"/, group(), '!SINGLE { defaultDataSource: r1 }'],
    [/"r1", the home data source .* has no shadow/, shadow('w', 's')],
    [/expected one of insert/, matching('{ type: VALUE_MATCH, props: { operation: upsert } }')],
    [
      /regex.*Invalid regular expression/s,
      matching("{ type: REGEX_MATCH, props: { operation: insert, column: c, regex: 'a++' } }"),
    ],
    [
      /must go by hints/,
      matching(
        '{ type: VALUE_MATCH, props: { operation: insert, column: c, value: 1 } }',
        'defaultShadowAlgorithmName: a',
      ),
    ],
  ])('%s', (problem, ...rules) => expect(rolesUnder(rules)).rejects.toThrow(problem));
});

test('WEIGHT shares reads among the replicas that are there', () => {
  const { service } = standardPlugins
    .flatMap(({ services = [] }) => services)
    .find(({ kind, type }) => kind === loadBalancers.name && type === 'WEIGHT');
  const balance = service.create({ a: '3', b: '1', c: '0', d: 'Infinity' }, ['a', 'b', 'c', 'd']);
  const picks = Array.from({ length: 10_000 }, () => balance(['a', 'b', 'c']));
  expect(new Set(picks)).toEqual(new Set(['a', 'b']));
  expect(picks.filter((name) => name === 'a').length / picks.length).toBeCloseTo(0.75, 1);
  expect(balance(['c'])).toBeUndefined();
});
