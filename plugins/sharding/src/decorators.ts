import type {
  BoundStatement,
  Decorators,
  FeatureContext,
  Placement,
  RuleConfig,
} from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { routeInsert } from './route/insert.ts';
import type { Sharded } from './route/keys.ts';
import { routeByConditions } from './route/select.ts';
import { readRule, type ShardedTable } from './rule/index.ts';
import { nameTokens } from './tokens.ts';

export function createDecorators(config: RuleConfig, context: FeatureContext): Decorators {
  const { dialect } = context;
  const tables = readRule(config, context);
  const rules = new Map(tables.map((table) => [table.name.toLowerCase(), table]));

  const shardedIn = (statement: BoundStatement): Sharded[] =>
    statement.tables.flatMap((bound) => {
      const rule = rules.get(bound.table.name.toLowerCase());
      return rule && bound.table.placement.kind === 'partitioned' ? [{ bound, rule }] : [];
    });

  return {
    placements: new Map(tables.map((table) => [table.name, placementOf(table)])),
    mistake: config.mistake,

    route(statement) {
      const [first, ...others] = statement ? shardedIn(statement) : [];
      if (!statement || !first) return undefined;
      const all = [first, ...others] as const;
      const target = all.find(({ bound }) => bound === statement.target);
      if (!target || !statement.insert) return routeByConditions(statement, all, dialect.semantics);
      if (others.length > 0) {
        throw new Refusal(
          `an INSERT into "${target.bound.table.name}" that also reads a sharded table`,
          'Select the values first, then insert them.',
        );
      }
      return routeInsert(target, statement.insert, dialect.semantics);
    },

    rewrite: (statement, catalog) =>
      shardedIn(statement).flatMap(({ bound }) => nameTokens(statement, bound, catalog, dialect)),
  };
}

function placementOf({ nodes, levels, group }: ShardedTable): Placement {
  return { kind: 'partitioned', nodes, keys: levels.map(({ column }) => column), group };
}
