import type { ConfigPath, Definitions, FeatureContext, Mistake, RuleConfig } from '@shardloom/spi';
import { definitionsOf, readingOf } from '@shardloom/spi';
import { shardingAlgorithms } from '../algorithms/index.ts';
import { shardingAuditors, type ShardingAuditor } from '../auditors.ts';
import { keyGenerators } from '../generators/index.ts';
import { bindTables } from './binding.ts';
import { keyStrategyReader } from './key-strategies.ts';
import { layOutAutoTable, layOutTable, type Surroundings } from './layout.ts';
import { ignoredKeys, ruleSchema, type AuditStrategyRule, type TableRule } from './schema.ts';
import { commaList, strategyReader } from './strategies.ts';
import type { ShardedTable, TableAudit, TableLayout } from './table.ts';

export { agree, shareSources } from './agree.ts';
export type { ShardedTable } from './table.ts';

export interface ShardingRule {
  readonly tables: readonly ShardedTable[];
  /** Older configurations list these here, and not under `!BROADCAST`. */
  readonly broadcastTables: readonly string[];
}

/** Reads a `!SHARDING` rule. Throws a `ConfigError` for its first mistake. */
export function readRule(config: RuleConfig, context: FeatureContext): ShardingRule {
  const reading = readingOf(config, ruleSchema, context);
  const { rule, mistake, warn } = reading;
  config.ignore(ignoredKeys);

  const algorithms = definitionsOf(reading, 'shardingAlgorithms', shardingAlgorithms);
  const generators = definitionsOf(reading, 'keyGenerators', keyGenerators);
  const auditors = definitionsOf(reading, 'auditors', shardingAuditors);
  const strategy = strategyReader(reading, algorithms);
  const keyStrategy = keyStrategyReader(reading, generators);
  const around: Surroundings = {
    dataSources: context.dataSources,
    aliases: context.aliases,
    mistake,
    strategy,
    defaultByDatabase: strategy(rule.defaultDatabaseStrategy, ['defaultDatabaseStrategy']),
    defaultByTable: strategy(rule.defaultTableStrategy, ['defaultTableStrategy']),
  };
  const defaultAudits = auditsOf(rule.defaultAuditStrategy, ['defaultAuditStrategy'], auditors);
  const claim = claims(mistake);

  function complete(layout: TableLayout, written: TableRule, section: string): ShardedTable {
    const { name, nodes, lacks } = layout;
    const { logicTable = name, keyGenerateStrategy, auditStrategy } = written;
    const path = [section, name];
    claim(name, nodes, path);
    if (logicTable.toLowerCase() !== name.toLowerCase())
      warn([...path, 'logicTable'], `the table is named by its key, "${name}"`);
    if (lacks) warn(path, `inserts will be refused, since it lacks ${lacks}`);
    return {
      ...layout,
      group: name,
      generated: keyStrategy(name, keyGenerateStrategy, [...path, 'keyGenerateStrategy']),
      audits: auditStrategy
        ? auditsOf(auditStrategy, [...path, 'auditStrategy'], auditors)
        : defaultAudits,
    };
  }

  const tables = [
    ...Object.entries(rule.tables ?? {}).map(([name, table]) =>
      complete(layOutTable(name, table ?? {}, around), table ?? {}, 'tables'),
    ),
    ...Object.entries(rule.autoTables ?? {}).map(([name, table]) =>
      complete(layOutAutoTable(name, table, around), table, 'autoTables'),
    ),
  ];
  const broadcastTables = [...new Set(commaList(rule.broadcastTables?.join()))];
  for (const name of broadcastTables) claim(name, [], ['broadcastTables']);
  for (const section of [algorithms, generators, auditors]) section.warnOfUnused();
  return { tables: bindTables(tables, rule.bindingTables ?? [], mistake), broadcastTables };
}

function auditsOf(
  written: AuditStrategyRule | null | undefined,
  path: ConfigPath,
  auditors: Definitions<ShardingAuditor>,
): TableAudit[] {
  return (written?.auditorNames ?? []).map((name, index) => ({
    name,
    check: auditors.get(name, [...path, 'auditorNames', index]),
    optional: written?.allowHintDisable === true,
  }));
}

/** Throws if an earlier table has the name or one of the nodes. */
function claims(
  mistake: Mistake,
): (name: string, nodes: TableLayout['nodes'], path: ConfigPath) => void {
  const names = new Set<string>();
  const owners = new Map<string, string>();
  return (name, nodes, path) => {
    if (names.has(name.toLowerCase()))
      throw mistake(path, `the table "${name}" is configured twice`);
    names.add(name.toLowerCase());
    for (const node of nodes) {
      const identity = `${node.dataSource}.${node.table.toLowerCase()}`;
      const owner = owners.get(identity);
      if (owner) throw mistake(path, `the node "${identity}" also belongs to "${owner}"`);
      owners.set(identity, name);
    }
  };
}
