import type { ConfigPath, DataNode, Mistake } from '@shardloom/spi';
import { expandNames, InlineError, maxNames } from '../inline/index.ts';
import { levelsOf, positionsBy } from './levels.ts';
import type { AutoTableRule, TableRule } from './schema.ts';
import type { ReadStrategy, Strategy } from './strategies.ts';
import type { ShardedTable } from './table.ts';

export interface Surroundings {
  readonly dataSources: readonly string[];
  readonly mistake: Mistake;
  readonly strategy: ReadStrategy;
  readonly defaultByDatabase: Strategy | undefined;
  readonly defaultByTable: Strategy | undefined;
}

export function layOutTable(name: string, rule: TableRule, around: Surroundings): ShardedTable {
  const { dataSources, mistake, strategy } = around;
  const { actualDataNodes, databaseStrategy, tableStrategy } = rule;
  const path = ['tables', name];
  const byDatabase = databaseStrategy
    ? strategy(databaseStrategy, [...path, 'databaseStrategy'])
    : around.defaultByDatabase;
  // With one table on each source, the default table strategy has nothing to choose.
  const inherited = actualDataNodes ? around.defaultByTable : undefined;
  const byTable = tableStrategy ? strategy(tableStrategy, [...path, 'tableStrategy']) : inherited;
  if (byTable && !actualDataNodes) {
    throw mistake([...path, 'tableStrategy'], 'a table strategy needs actualDataNodes');
  }
  const nodes = actualDataNodes
    ? readNodes(actualDataNodes, [...path, 'actualDataNodes'], around)
    : dataSources.map((dataSource) => ({ dataSource, table: name }));

  const open = openChoice(nodes, byDatabase, byTable);
  if (open) throw mistake(path, `"${name}" needs ${open}`);
  return { name, nodes, group: name, levels: levelsOf(name, nodes, byDatabase, byTable) };
}

export function layOutAutoTable(
  name: string,
  rule: AutoTableRule,
  around: Surroundings,
): ShardedTable {
  const strategyPath = ['autoTables', name, 'shardingStrategy'];
  const strategy = around.strategy(rule.shardingStrategy, strategyPath);
  const length = strategy?.tableCount;
  if (!length) {
    throw around.mistake(
      strategyPath,
      'an auto table needs an algorithm that counts its tables, such as MOD',
    );
  }
  if (length > maxNames)
    throw around.mistake(strategyPath, `it gives more than ${maxNames} tables`);

  const path = ['autoTables', name, 'actualDataSources'];
  const sources = rule.actualDataSources
    ? expand(rule.actualDataSources, path, around.mistake).map((source) =>
        known(source, path, around),
      )
    : around.dataSources;
  const nodes = Array.from({ length }, (_, index) => ({
    dataSource: sources[index % sources.length] ?? '',
    table: `${name}_${index}`,
  }));
  return { name, nodes, group: name, levels: levelsOf(name, nodes, undefined, strategy) };
}

/** The strategy that is missing, if those that are there leave a row more than one node. */
function openChoice(
  nodes: readonly DataNode[],
  byDatabase: Strategy | undefined,
  byTable: Strategy | undefined,
): string | undefined {
  const repeated = (part: keyof DataNode): string | undefined =>
    [...positionsBy(nodes, part)].find(([, positions]) => positions.size > 1)?.[0];
  const source = byTable ? undefined : repeated('dataSource');
  if (source) return `a tableStrategy to choose among its tables on ${source}`;
  if (byDatabase) return undefined;
  const undecided = byTable ? repeated('table') !== undefined : nodes.length > 1;
  return undecided ? 'a databaseStrategy to choose among its data sources' : undefined;
}

function readNodes(expression: string, path: ConfigPath, around: Surroundings): DataNode[] {
  const seen = new Set<string>();
  return expand(expression, path, around.mistake).map((node) => {
    const [dataSource, table, ...more] = node.split('.');
    if (!dataSource || !table || more.length > 0) {
      throw around.mistake(path, `the node "${node}" is not of the form data_source.table`);
    }
    const identity = `${dataSource}.${table.toLowerCase()}`;
    if (seen.has(identity)) throw around.mistake(path, `the node "${node}" is listed twice`);
    seen.add(identity);
    return { dataSource: known(dataSource, path, around), table };
  });
}

function known(source: string, path: ConfigPath, { dataSources, mistake }: Surroundings): string {
  if (dataSources.includes(source)) return source;
  throw mistake(path, `unknown data source "${source}"`, { word: source, known: dataSources });
}

function expand(expression: string, path: ConfigPath, mistake: Mistake): string[] {
  try {
    const names = expandNames(expression);
    if (names.length === 0) throw new InlineError('it gives no names');
    return names;
  } catch (error) {
    if (!(error instanceof InlineError)) throw error;
    throw mistake(path, `invalid inline expression: ${error.message}`);
  }
}
