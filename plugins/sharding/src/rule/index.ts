import type { ConfigPath, FeatureContext, Mistake, RuleConfig } from '@shardloom/spi';
import { bindTables } from './binding.ts';
import { layOutAutoTable, layOutTable, type Surroundings } from './layout.ts';
import { ruleSchema } from './schema.ts';
import { strategyReader } from './strategies.ts';
import type { ShardedTable } from './table.ts';
import { reportUnsupported } from './unsupported.ts';

export { agree } from './agree.ts';
export type { Level, ShardedTable } from './table.ts';

/** Reads a `!SHARDING` rule. Throws a `ConfigError` for its first mistake. */
export function readRule(config: RuleConfig, context: FeatureContext): ShardedTable[] {
  const { mistake } = config;
  const rule = config.read(ruleSchema);
  reportUnsupported(rule, mistake, context.logger);

  const strategy = strategyReader(rule, mistake, context.services);
  const around: Surroundings = {
    dataSources: context.dataSources,
    mistake,
    strategy,
    defaultByDatabase: strategy(rule.defaultDatabaseStrategy, ['defaultDatabaseStrategy']),
    defaultByTable: strategy(rule.defaultTableStrategy, ['defaultTableStrategy']),
  };
  const claim = claims(mistake);
  const tables = [
    ...Object.entries(rule.tables ?? {}).map(([name, table]) =>
      claim(layOutTable(name, table ?? {}, around), ['tables', name]),
    ),
    ...Object.entries(rule.autoTables ?? {}).map(([name, table]) =>
      claim(layOutAutoTable(name, table, around), ['autoTables', name]),
    ),
  ];
  return bindTables(tables, rule.bindingTables ?? [], mistake);
}

/** Lets a table through unless an earlier one has its name or one of its nodes. */
function claims(mistake: Mistake): (table: ShardedTable, path: ConfigPath) => ShardedTable {
  const names = new Set<string>();
  const owners = new Map<string, string>();
  return (table, path) => {
    const { name, nodes } = table;
    if (names.has(name.toLowerCase()))
      throw mistake(path, `the table "${name}" is configured twice`);
    names.add(name.toLowerCase());
    for (const node of nodes) {
      const identity = `${node.dataSource}.${node.table.toLowerCase()}`;
      const owner = owners.get(identity);
      if (owner) throw mistake(path, `the node "${identity}" also belongs to "${owner}"`);
      owners.set(identity, name);
    }
    return table;
  };
}
