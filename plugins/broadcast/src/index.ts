import type { BoundStatement, Catalog, Placement, Plugin, RouteStep } from '@shardloom/spi';
import { definePlugin, Deferral } from '@shardloom/spi';
import { z } from 'zod';
import { statements } from './distsql.ts';

const schema = z.strictObject({ tables: z.array(z.string().min(1)).default([]) });

/** A read needs no route of its own: whichever source the other tables pick has a copy. */
function routeWrite(
  statement: BoundStatement | undefined,
  catalog: Catalog,
): RouteStep | undefined {
  const target = statement?.target?.table;
  if (!statement || target?.placement.kind !== 'replicated') return undefined;
  const { dataSources } = target.placement;

  const other = statement.tables.find(({ table }) => table.placement.kind !== 'replicated');
  if (other && dataSources.length > 1) {
    throw new Deferral(
      `a write to the broadcast table "${target.name}" that reads "${other.table.name}"`,
      'Select the values first, then write them.',
    );
  }
  // Home goes first, where its row locks put concurrent writers in one order for all the copies.
  const ordered = [catalog.home, ...dataSources.filter((name) => name !== catalog.home)];
  const everywhere = ordered.map((dataSource) => ({ dataSource, nodes: [] }));
  return (route) => (route.length > 0 ? route : everywhere);
}

const broadcast: Plugin = definePlugin({
  name: 'broadcast',
  spi: 1,
  statements,
  feature: {
    tag: 'BROADCAST',
    priority: -5,
    // Other rules may place replicated tables too.
    implied: () => ({ route: routeWrite }),
    create(rule, { dataSources }) {
      const placement: Placement = { kind: 'replicated', dataSources };
      const placements = new Map(rule.read(schema).tables.map((name) => [name, placement]));
      return { placements, mistake: rule.mistake, route: routeWrite };
    },
  },
});

export default broadcast;
