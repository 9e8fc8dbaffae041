import type { BoundStatement, Catalog, Decorators, FeatureContext, Key } from '@shardloom/spi';
import type { Placement, RuleConfig } from '@shardloom/spi';
import { Deferral, SqlError } from '@shardloom/spi';
import { inListTokens } from './in-lists.ts';
import { audit } from './route/audit.ts';
import { hintFacts, requireHintedNodes } from './route/hints.ts';
import { routeInsert } from './route/insert.ts';
import { routeByConditions } from './route/select.ts';
import { slotColumns, type Sharded } from './route/sharded.ts';
import { readRule, type ShardedTable } from './rule/index.ts';
import { nameTokens } from './tokens.ts';
import { nodesWhere } from './tree/tree.ts';

export function createDecorators(config: RuleConfig, context: FeatureContext): Decorators {
  const { dialect, dataSources } = context;
  const { tables, broadcastTables } = readRule(config, context);
  const rules = new Map(tables.map((table) => [table.name.toLowerCase(), table]));

  const shardedIn = (statement: BoundStatement): Sharded[] =>
    statement.tables.flatMap((bound) => {
      const rule = rules.get(bound.table.name.toLowerCase());
      if (!rule || bound.table.placement.kind !== 'partitioned') return [];
      const hints = hintFacts(rule, statement.hint);
      return [{ bound, rule, columns: slotColumns(bound, rule), hints }];
    });

  return {
    placements: new Map<string, Placement>([
      ...tables.map((table) => [table.name, placementOf(table)] as const),
      ...broadcastTables.map((name) => [name, { kind: 'replicated', dataSources }] as const),
    ]),
    mistake: config.mistake,

    route(statement, catalog) {
      const [first, ...others] = statement ? shardedIn(statement) : [];
      if (!statement || !first) return undefined;
      const all = [first, ...others] as const;
      for (const { rule, hints } of all) {
        requireDefaultSchema(rule, catalog);
        if (hints.some(Boolean)) requireHintedNodes(rule, hints);
      }
      if (!statement.isFragment) audit(statement, all);

      const target = all.find(({ bound }) => bound === statement.target);
      if (!target || !statement.insert) return routeByConditions(statement, all, dialect.semantics);
      if (others.length > 0) {
        throw new Deferral(
          `an INSERT into "${target.bound.table.name}" that also reads a sharded table`,
          'Select the values first, then insert them.',
        );
      }
      return routeInsert(target, statement.insert, dialect.semantics);
    },

    locate({ name, placement }, keys) {
      const rule = rules.get(name.toLowerCase());
      return rule && placement.kind === 'partitioned' ? locate(rule, keys) : undefined;
    },

    rewrite(statement, catalog) {
      const sharded = shardedIn(statement);
      return [
        ...sharded.flatMap(({ bound }) => nameTokens(statement, bound, catalog, dialect)),
        ...(sharded.length > 0 ? inListTokens(statement, sharded, dialect.semantics) : []),
      ];
    },
  };
}

function placementOf(table: ShardedTable): Placement {
  const { nodes, slots, group, generated } = table;
  const keys = slots.filter((slot) => slot !== undefined);
  return { kind: 'partitioned', nodes, keys, hinted: isOpen(table), generated, group };
}

/** Whether its keys leave a row a choice of nodes. */
function isOpen({ slots, lacks }: ShardedTable): boolean {
  return slots.includes(undefined) || lacks !== undefined;
}

function locate(rule: ShardedTable, keys: readonly Key[]): ReadonlySet<number> | undefined {
  let next = 0;
  const facts = rule.slots.map((slot) => (slot === undefined ? undefined : keys[next++]));
  const positions = nodesWhere(rule, facts);
  return positions.length > 1 && !isOpen(rule) ? undefined : new Set(positions);
}

/** The rule is read before any server has said which schema is its default. */
function requireDefaultSchema({ name, schema }: ShardedTable, { defaultSchema }: Catalog): void {
  if (schema === undefined || schema.toLowerCase() === defaultSchema.toLowerCase()) return;
  throw new SqlError({
    code: 'F0000',
    message: `the actualDataNodes of "${name}" are in the schema "${schema}", but shards must be in the default schema, "${defaultSchema}"`,
    hint: "Leave the schema out, and choose it in each data source's URL.",
  });
}
