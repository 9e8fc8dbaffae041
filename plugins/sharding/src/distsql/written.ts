import type { DataMap, RuleShape } from '@shardloom/spi';
import {
  definitionIn,
  entriesIn,
  isDataMap,
  mapIn,
  sameName,
  textIn,
  textsIn,
} from '@shardloom/spi';
import { ignoredKeys } from '../rule/schema.ts';
import { commaList } from '../rule/strategies.ts';

// The rule as it is written, with its defaults applied.

export const tableSections = ['tables', 'autoTables'] as const;
export const defaultKeys = {
  DATABASE: 'defaultDatabaseStrategy',
  TABLE: 'defaultTableStrategy',
} as const;

export interface WrittenStrategy {
  readonly kind: 'standard' | 'complex' | 'hint' | 'none';
  readonly columns: readonly string[];
  readonly algorithmName: string | undefined;
}

export interface WrittenTable {
  readonly name: string;
  readonly auto: boolean;
  /** Its nodes, or an auto table's data sources. */
  readonly targets: string | undefined;
  readonly byDatabase: WrittenStrategy | undefined;
  readonly byTable: WrittenStrategy | undefined;
  readonly keyColumn: string | undefined;
  readonly generatorName: string | undefined;
  readonly audit: DataMap | undefined;
}

export function strategyIn(
  rule: DataMap,
  parent: DataMap,
  key: string,
): WrittenStrategy | undefined {
  if (!parent[key]) return undefined;
  const written = mapIn(parent, key);
  const kind = (['standard', 'complex', 'hint'] as const).find((each) => written[each]) ?? 'none';
  const body = mapIn(written, kind);
  const column = textIn(body, 'shardingColumn') ?? textIn(rule, 'defaultShardingColumn') ?? '';
  const columns = kind === 'standard' ? [column] : commaList(textIn(body, 'shardingColumns'));
  return { kind, columns, algorithmName: textIn(body, 'shardingAlgorithmName') };
}

export function algorithmOf(rule: DataMap, strategy: WrittenStrategy | undefined): DataMap {
  return definitionIn(rule, 'shardingAlgorithms', strategy?.algorithmName);
}

/** The entries of `keyGenerateStrategies` that fill a column of this table. */
export function keyStrategiesOf(rule: DataMap, table: string): [string, DataMap][] {
  return entriesIn(rule, 'keyGenerateStrategies').filter(
    ([, entry]) =>
      sameName(textIn(entry, 'logicTable'), table) &&
      !sameName(textIn(entry, 'keyGenerateType'), 'sequence'),
  );
}

export function tablesOf(rule: DataMap): WrittenTable[] {
  const fallback = mapIn(rule, 'defaultKeyGenerateStrategy');
  const defaultByDatabase = strategyIn(rule, rule, defaultKeys.DATABASE);
  const defaultByTable = strategyIn(rule, rule, defaultKeys.TABLE);

  function tableOf(name: string, entry: DataMap, auto: boolean): WrittenTable {
    const targets = textIn(entry, auto ? 'actualDataSources' : 'actualDataNodes');
    const named = keyStrategiesOf(rule, name)[0]?.[1];
    const key = named ?? mapIn(entry, 'keyGenerateStrategy');
    const keyColumn =
      textIn(key, named ? 'keyGenerateColumn' : 'column') ?? textIn(fallback, 'column');
    const generatorName = textIn(key, 'keyGeneratorName') ?? textIn(fallback, 'keyGeneratorName');
    const audit = entry.auditStrategy ?? rule.defaultAuditStrategy;
    return {
      name,
      auto,
      targets,
      byDatabase: auto
        ? undefined
        : (strategyIn(rule, entry, 'databaseStrategy') ?? defaultByDatabase),
      byTable:
        strategyIn(rule, entry, auto ? 'shardingStrategy' : 'tableStrategy') ??
        (targets === undefined ? undefined : defaultByTable),
      keyColumn,
      generatorName: keyColumn && generatorName,
      audit: isDataMap(audit) ? audit : undefined,
    };
  }
  return tableSections.flatMap((section) =>
    entriesIn(rule, section).map(([name, entry]) => tableOf(name, entry, section === 'autoTables')),
  );
}

export const shape: RuleShape = {
  tag: 'SHARDING',
  uses(rule) {
    const tables = tableSections.flatMap((section) => entriesIn(rule, section));
    const everywhere = (fallbacks: string[], own: string[]): [DataMap, string][] => [
      ...fallbacks.map((key): [DataMap, string] => [rule, key]),
      ...tables.flatMap(([, table]) => own.map((key): [DataMap, string] => [table, key])),
    ];
    const levels = ['databaseStrategy', 'tableStrategy', 'shardingStrategy'];
    const keyStrategies = [
      ...everywhere(['defaultKeyGenerateStrategy'], ['keyGenerateStrategy']).map((at) =>
        mapIn(...at),
      ),
      ...entriesIn(rule, 'keyGenerateStrategies').map(([, entry]) => entry),
    ];
    return {
      shardingAlgorithms: everywhere(Object.values(defaultKeys), levels).map(
        (at) => strategyIn(rule, ...at)?.algorithmName,
      ),
      keyGenerators: keyStrategies.map((each) => textIn(each, 'keyGeneratorName')),
      auditors: everywhere(['defaultAuditStrategy'], ['auditStrategy']).flatMap((at) =>
        textsIn(mapIn(...at), 'auditorNames'),
      ),
    };
  },
  minor: ignoredKeys,
};
