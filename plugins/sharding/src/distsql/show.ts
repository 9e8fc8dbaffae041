import type { AdminRow, AdminStatement, DataMap, RuleView } from '@shardloom/spi';
import {
  algorithmCells,
  countStatement,
  definitionIn,
  entriesIn,
  sameName,
  showEachOrAll,
  showRule,
  textIn,
  textsIn,
} from '@shardloom/spi';
import { referencesOf } from './references.ts';
import { algorithmOf, defaultKeys, shape, strategyIn, tablesOf } from './written.ts';
import type { WrittenStrategy, WrittenTable } from './written.ts';

const tableColumns = [
  ...['table', 'actual_data_nodes', 'actual_data_sources'],
  ...['database', 'table'].flatMap((level) => [
    `${level}_strategy_type`,
    `${level}_sharding_column`,
    `${level}_sharding_algorithm_type`,
    `${level}_sharding_algorithm_props`,
  ]),
  ...['key_generate_column', 'key_generator_type', 'key_generator_props'],
  ...['auditor_types', 'allow_hint_disable'],
];

function strategyCells(strategy: WrittenStrategy | undefined): string[] {
  return [strategy?.kind.toUpperCase() ?? '', strategy?.columns.join() ?? ''];
}

function auditorsOf({ audit }: WrittenTable): string[] {
  return textsIn(audit ?? {}, 'auditorNames');
}

function tableRow(rule: DataMap, table: WrittenTable): AdminRow {
  const { name, auto, targets = '', keyColumn, generatorName, audit } = table;
  const unnamed = keyColumn && !generatorName ? { type: 'SNOWFLAKE' } : undefined;
  return [
    name,
    ...(auto ? ['', targets] : [targets, '']),
    ...[table.byDatabase, table.byTable].flatMap((strategy) => [
      ...strategyCells(strategy),
      ...algorithmCells(algorithmOf(rule, strategy)),
    ]),
    keyColumn ?? '',
    ...algorithmCells(unnamed ?? definitionIn(rule, 'keyGenerators', generatorName)),
    auditorsOf(table)
      .map((each) => textIn(definitionIn(rule, 'auditors', each), 'type'))
      .join(),
    audit ? (textIn(audit, 'allowHintDisable')?.toLowerCase() ?? 'false') : '',
  ];
}

function nodeRows({ rule, facts }: RuleView, only: string | undefined): AdminRow[] {
  const placements = new Map(
    facts.tables.flatMap(({ name, placement }) =>
      placement.kind === 'partitioned' ? [[name.toLowerCase(), placement] as const] : [],
    ),
  );
  return tablesOf(rule)
    .filter(({ name }) => only === undefined || sameName(name, only))
    .map(({ name }) => {
      const nodes = placements.get(name.toLowerCase())?.nodes ?? [];
      return [name, nodes.map(({ dataSource, table }) => `${dataSource}.${table}`).join(', ')];
    });
}

const showDefaults = showRule(
  shape,
  [
    'name',
    'type',
    'sharding_column',
    ...['name', 'type', 'props'].map((of) => `sharding_algorithm_${of}`),
  ],
  ({ rule }) =>
    (['TABLE', 'DATABASE'] as const).map((level) => {
      const strategy = strategyIn(rule, rule, defaultKeys[level]);
      const algorithm = algorithmCells(algorithmOf(rule, strategy));
      return [level, ...strategyCells(strategy), strategy?.algorithmName ?? '', ...algorithm];
    }),
);

/** `namesOf` gives those in the section that a table uses, itself or by a default. */
function showSection(
  word: string,
  section: string,
  namesOf: (table: WrittenTable) => (string | undefined)[],
): AdminStatement[] {
  const list = (start: string, onlyUnused: boolean): AdminStatement => ({
    keywords: `${start} SHARDING ${word}S`,
    read: () =>
      showRule(shape, ['name', 'type', 'props'], ({ rule }) => {
        const hidden = new Set(onlyUnused ? shape.uses?.(rule)[section] : []);
        const shown = entriesIn(rule, section).filter(([name]) => !hidden.has(name));
        return shown.map(([name, entry]) => [name, ...algorithmCells(entry)]);
      }),
  });
  const users: AdminStatement = {
    keywords: `SHOW SHARDING TABLE RULES USED ${word}`,
    read(words) {
      const wanted = words.text();
      return showRule(shape, ['type', 'name'], ({ rule }) =>
        tablesOf(rule)
          .filter((table) => namesOf(table).some((name) => sameName(name, wanted)))
          .map(({ auto, name }) => [auto ? 'auto_table' : 'table', name]),
      );
    },
  };
  return [list('SHOW', false), list('SHOW UNUSED', true), users];
}

export const showStatements: AdminStatement[] = [
  ...showEachOrAll('SHOW SHARDING TABLE', shape, tableColumns, ({ rule }) =>
    tablesOf(rule).map((table) => tableRow(rule, table)),
  ),
  {
    keywords: 'SHOW SHARDING TABLE NODES',
    read(words) {
      const only = words.atEnd || words.sees('FROM') ? undefined : words.text();
      return showRule(shape, ['name', 'nodes'], (view) => nodeRows(view, only));
    },
  },
  { keywords: 'SHOW DEFAULT SHARDING STRATEGY', read: () => showDefaults },
  ...showSection('ALGORITHM', 'shardingAlgorithms', ({ byDatabase, byTable }) => [
    byDatabase?.algorithmName,
    byTable?.algorithmName,
  ]),
  ...showSection('KEY GENERATOR', 'keyGenerators', ({ generatorName }) => [generatorName]),
  ...showSection('AUDITOR', 'auditors', auditorsOf),
  countStatement('SHARDING', shape, ({ rule }) => ({
    sharding_table: tablesOf(rule).length,
    sharding_table_reference: referencesOf(rule).length,
  })),
];
