import type { DataMap, RuleEditor, Words, WrittenAlgorithm } from '@shardloom/spi';
import {
  entryStatements,
  keyIn,
  oneOf,
  put,
  remove,
  sameName,
  SqlError,
  unacceptable,
} from '@shardloom/spi';
import { referencesOf } from './references.ts';
import { defining, naming, readShardingAlgorithm, readStrategy, type Make } from './strategies.ts';
import { keyStrategiesOf, shape, tableSections } from './written.ts';

interface Table {
  readonly section: (typeof tableSections)[number];
  readonly targets: DataMap;
  /** By key, with what the names of its algorithms have after the table's. */
  readonly parts: readonly [key: string, make: Make | undefined, ...stem: string[]][];
}

function readKeyStrategy(words: Words): Make {
  const said = words.options(
    {
      COLUMN: () => words.value(),
      TYPE: () => defining('keyGenerators', words.algorithm()),
      KEY_GENERATOR: () => naming('keyGenerators', 'key generator', words.value()),
    },
    ['COLUMN'],
  );
  const generator = oneOf(said, 'TYPE', 'KEY_GENERATOR');
  return (editor, stem) => ({
    column: said.COLUMN,
    ...(generator && { keyGeneratorName: generator(editor, stem) }),
  });
}

function readAuditStrategy(words: Words): Make {
  const auditors: WrittenAlgorithm[] = [];
  const allowHintDisable = words.inParentheses(() => {
    do {
      if (auditors.length > 0 && words.accept('ALLOW_HINT_DISABLE'))
        return words.value().toLowerCase();
      words.expect('TYPE');
      auditors.push(words.algorithm());
    } while (words.accept(','));
    return 'false';
  });
  if (allowHintDisable !== 'true' && allowHintDisable !== 'false')
    throw unacceptable('ALLOW_HINT_DISABLE is either true or false');
  return (editor, stem) => ({
    auditorNames: auditors.map((auditor) => defining('auditors', auditor)(editor, stem)),
    allowHintDisable,
  });
}

function readTable(words: Words): Table {
  const names = (): string => words.inParentheses(() => words.list(() => words.text())).join();
  const said = words.options({
    DATANODES: names,
    DATABASE_STRATEGY: () => readStrategy(words),
    TABLE_STRATEGY: () => readStrategy(words),
    STORAGE_UNITS: names,
    SHARDING_COLUMN: () => words.value(),
    TYPE: () => defining('shardingAlgorithms', words.algorithm()),
    KEY_GENERATE_STRATEGY: () => readKeyStrategy(words),
    AUDIT_STRATEGY: () => readAuditStrategy(words),
    // Before ShardingSphere 5.3.
    RESOURCES: names,
    SHARDING_ALGORITHM: () => readShardingAlgorithm(words),
    GENERATED_KEY: () => readKeyStrategy(words),
  });
  const { DATANODES, DATABASE_STRATEGY, TABLE_STRATEGY, SHARDING_COLUMN: shardingColumn } = said;
  const sources = oneOf(said, 'STORAGE_UNITS', 'RESOURCES');
  const algorithm = oneOf(said, 'TYPE', 'SHARDING_ALGORITHM');
  const common: Table['parts'] = [
    ['keyGenerateStrategy', oneOf(said, 'KEY_GENERATE_STRATEGY', 'GENERATED_KEY')],
    ['auditStrategy', said.AUDIT_STRATEGY],
  ];

  if (DATANODES !== undefined && (sources ?? shardingColumn ?? algorithm) === undefined) {
    const parts: Table['parts'] = [
      ['databaseStrategy', DATABASE_STRATEGY, 'database'],
      ['tableStrategy', TABLE_STRATEGY, 'table'],
      ...common,
    ];
    return { section: 'tables', targets: { actualDataNodes: DATANODES }, parts };
  }
  const isAuto = (DATANODES ?? DATABASE_STRATEGY ?? TABLE_STRATEGY) === undefined;
  if (!isAuto || sources === undefined || shardingColumn === undefined || !algorithm) {
    throw unacceptable(
      'a sharding table rule has either DATANODES with its strategies, ' +
        'or STORAGE_UNITS with SHARDING_COLUMN and TYPE',
    );
  }
  const strategy: Make = (editor, stem) => ({
    standard: { shardingColumn, shardingAlgorithmName: algorithm(editor, stem) },
  });
  const parts: Table['parts'] = [['shardingStrategy', strategy], ...common];
  return { section: 'autoTables', targets: { actualDataSources: sources }, parts };
}

/** One under `keyGenerateStrategies` would win over what the statement says. */
function dropKeyStrategies({ rule }: RuleEditor, table: string): void {
  for (const [name] of keyStrategiesOf(rule, table)) remove(rule.keyGenerateStrategies, name);
}

export const tableStatements = entryStatements<Table>({
  shape,
  spellings: ['SHARDING TABLE RULE'],
  noun: 'sharding table rule',
  read: readTable,
  find: ({ rule }, table) => keyIn(rule.tables, table) ?? keyIn(rule.autoTables, table),
  write(editor, table, { section, targets, parts }) {
    const { rule } = editor;
    remove(rule[section === 'tables' ? 'autoTables' : 'tables'], table);
    dropKeyStrategies(editor, table);
    const entry = { ...targets };
    put(rule, section, table, entry);
    for (const [key, make, ...stem] of parts) if (make) entry[key] = make(editor, [table, ...stem]);
  },
  drop(editor, table) {
    const { rule } = editor;
    const holder = referencesOf(rule).find(({ tables }) => tables.some((t) => sameName(t, table)));
    if (holder) {
      throw new SqlError({
        code: '2BP01',
        message: `the table "${table}" is in the sharding table reference rule "${holder.name}"`,
        hint: 'Drop or alter that rule first.',
      });
    }
    for (const section of tableSections) remove(rule[section], table);
    dropKeyStrategies(editor, table);
  },
});
