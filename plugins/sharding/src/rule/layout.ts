import type { ConfigPath, DataNode, FeatureContext, Mistake } from '@shardloom/spi';
import { expandNames, InlineError, maxNames } from '../inline/index.ts';
import { buildTree, groupsOf, type Strategy } from '../tree/build.ts';
import type { AutoTableRule, TableRule } from './schema.ts';
import type { ReadStrategy } from './strategies.ts';
import type { TableLayout } from './table.ts';

export interface Surroundings {
  readonly dataSources: readonly string[];
  readonly aliases: FeatureContext['aliases'];
  readonly mistake: Mistake;
  readonly strategy: ReadStrategy;
  readonly defaultByDatabase: Strategy | undefined;
  readonly defaultByTable: Strategy | undefined;
}

export function layOutTable(name: string, rule: TableRule, around: Surroundings): TableLayout {
  const { dataSources, aliases, mistake, strategy } = around;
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
  const { nodes, schema } = actualDataNodes
    ? readNodes(actualDataNodes, [...path, 'actualDataNodes'], around)
    : { nodes: dataSources.map((dataSource) => ({ dataSource, table: name })), schema: undefined };

  // Algorithms choose among the names as they were written, which may be aliases.
  const tree = buildTree(name, nodes, { dataSource: byDatabase, table: byTable }, aliases);
  const sources = [...new Set(nodes.map(({ dataSource }) => dataSource))];
  const signature = byDatabase && tree.levels[0]?.signature;
  return {
    ...tree,
    name,
    nodes: nodes.map((node) => ({ ...node, dataSource: known(node.dataSource, path, around) })),
    schema,
    lacks: openChoice(nodes, byDatabase, byTable),
    sourceSignature: signature && JSON.stringify(['named', signature, sources]),
  };
}

export function layOutAutoTable(
  name: string,
  rule: AutoTableRule,
  around: Surroundings,
): TableLayout {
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
  const tree = buildTree(name, nodes, { dataSource: undefined, table: strategy });
  const signature = tree.levels[0]?.signature;
  const sourceSignature = signature && JSON.stringify(['dealt', signature, sources]);
  return { ...tree, name, nodes, schema: undefined, lacks: undefined, sourceSignature };
}

function openChoice(
  nodes: readonly DataNode[],
  byDatabase: Strategy | undefined,
  byTable: Strategy | undefined,
): string | undefined {
  const repeated = (part: keyof DataNode): string | undefined =>
    [...groupsOf(nodes, [...nodes.keys()], part)].find(([, group]) => group.length > 1)?.[0];
  const source = byTable ? undefined : repeated('dataSource');
  if (source) return `a tableStrategy to choose among its tables on ${source}`;
  if (byDatabase) return undefined;
  const undecided = byTable ? repeated('table') !== undefined : nodes.length > 1;
  return undecided ? 'a databaseStrategy to choose among its data sources' : undefined;
}

function readNodes(
  expression: string,
  path: ConfigPath,
  around: Surroundings,
): Pick<TableLayout, 'nodes' | 'schema'> {
  const seen = new Set<string>();
  const schemas = new Set<string>();
  const nodes = expand(expression, path, around.mistake).map((node) => {
    const [, dataSource, schema, table] = /^([^.]+)(?:\.([^.]+))?\.([^.]+)$/.exec(node) ?? [];
    if (!dataSource || !table) {
      throw around.mistake(path, `the node "${node}" is not of the form data_source.table`);
    }
    const identity = `${known(dataSource, path, around)}.${table.toLowerCase()}`;
    if (seen.has(identity)) throw around.mistake(path, `the node "${node}" is listed twice`);
    seen.add(identity);
    if (schema) schemas.add(schema);
    return { dataSource, table };
  });
  if (schemas.size > 1) {
    throw around.mistake(
      path,
      `its nodes are in the schemas ${[...schemas].join(' and ')}, but shards must be in the ` +
        "default schema; leave the schema out, and set currentSchema in each data source's URL",
    );
  }
  return { nodes, schema: [...schemas][0] };
}

function known(source: string, path: ConfigPath, around: Surroundings): string {
  const { dataSources, aliases, mistake } = around;
  const name = aliases?.get(source) ?? source;
  if (dataSources.includes(name)) return name;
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
