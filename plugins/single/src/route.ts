import type {
  BoundStatement,
  Catalog,
  Decorators,
  Dialect,
  Route,
  RouteStep,
  Values,
} from '@shardloom/spi';
import { Deferral, textOf } from '@shardloom/spi';

/** An unsharded table, or a sequence that belongs to one. */
interface Anchor {
  readonly name: string;
  readonly dataSource: string;
}

/** Sends a statement to the source of its unsharded tables, where everything else must be too. */
export function router(dialect: Dialect): NonNullable<Decorators['route']> {
  return (statement, catalog) => {
    if (!statement) return undefined;
    const tables = statement.tables.flatMap(({ table: { name, placement } }) =>
      placement.kind === 'whole' ? [{ name, dataSource: placement.dataSource }] : [],
    );
    const sequences = sequencesOf(statement, catalog, dialect);
    if (sequences.length === 0) return routeTo(tables);
    return (units, values) =>
      routeTo([...tables, ...sequences.flatMap((find) => find(values))])?.(units, values) ?? units;
  };
}

function routeTo([first, ...others]: readonly Anchor[]): RouteStep | undefined {
  if (!first) return undefined;
  const { name, dataSource } = first;
  const apart = (other: string): Deferral =>
    new Deferral(
      `a statement over "${name}", which is only on ${dataSource}, and rows on ${other}`,
      `Make "${name}" a broadcast table, or query it separately.`,
    );

  const elsewhere = others.find((other) => other.dataSource !== dataSource);
  if (elsewhere) throw apart(elsewhere.dataSource);
  const alone: Route = [{ dataSource, nodes: [] }];
  return (units) => {
    const away = units.find((unit) => unit.dataSource !== dataSource);
    if (away) throw apart(away.dataSource);
    return units.length > 0 ? units : alone;
  };
}

/** A table away from home has its sequences there too, and its shell's must not answer for them. */
function sequencesOf(
  statement: BoundStatement,
  catalog: Catalog,
  { semantics, settings }: Dialect,
): ((values: Values) => Anchor[])[] {
  return statement.calls.flatMap(({ name, args: [argument] }) => {
    const effect = semantics.callEffect(name.name.name);
    if (effect !== 'draw' && effect !== 'lastDrawn') return [];
    // Inside a cast, or a call that finds the sequence from its table.
    let named = argument;
    while (named?.kind === 'cast' || named?.kind === 'call')
      named = named.kind === 'cast' ? named.operand : named.args[0];
    const operand = named && statement.operand(named);
    if (operand?.kind !== 'slot' && operand?.kind !== 'parameter') return [];
    return (values: Values) => {
      // The parts of a name are quoted and folded as those of a search path are.
      const path = settings.searchPath(textOf(operand, values).replaceAll('.', ','), '');
      const own = path.at(-1) ?? '';
      const { placement } = catalog.table(
        path.at(-2),
        own,
        catalog.searchPath(values.settings.get(settings.searchPathName ?? '')),
      );
      const away = placement.kind === 'whole' && placement.dataSource !== catalog.home;
      return away ? [{ name: own, dataSource: placement.dataSource }] : [];
    };
  });
}
