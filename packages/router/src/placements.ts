import type { BoundStatement, Route } from '@shardloom/spi';
import { Deferral } from '@shardloom/spi';

/**
 * A custom build may lack the plugin that routes some kind of table. Left alone, an empty shell
 * would then answer for an unsharded table, and a write would reach one copy of a replicated one.
 */
export function placementCheck(
  { tables, target }: BoundStatement,
  home: string,
): ((route: Route) => void) | undefined {
  const anchors = tables.flatMap(({ table: { name, placement } }) =>
    placement.kind === 'whole' ? [{ name, dataSource: placement.dataSource }] : [],
  );
  const copied = target?.table.placement.kind === 'replicated' ? target.table.name : undefined;
  if (anchors.length === 0 && copied === undefined) return undefined;

  return (route) => {
    if (copied !== undefined && route.length === 0) throw unrouted(copied);
    for (const { name, dataSource } of anchors) {
      const isAway =
        route.length > 0
          ? route.some((unit) => unit.dataSource !== dataSource)
          : home !== dataSource;
      if (isAway) throw unrouted(name);
    }
  };
}

function unrouted(table: string): Deferral {
  return new Deferral(
    `a statement that no plugin routes to the rows of "${table}"`,
    'Add the plugin for this kind of table to the build.',
  );
}
