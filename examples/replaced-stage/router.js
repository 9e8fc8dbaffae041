import { Refusal } from '@shardloom/spi';

/**
 * A router that lets no query or write go to more than `limit` shards.
 *
 * @returns {import('@shardloom/spi').CompileRoute}
 */
export function narrowRouter(limit) {
  // This part runs once for each shape of statement.
  return (decorators, statement, catalog) => {
    const steps = decorators.flatMap(({ route }) => route?.(statement, catalog) ?? []);

    // This part runs on every execution.
    return (seed, values) => {
      const route = steps.reduce((units, step) => step(units, values), seed);
      if (route.length === 0) return [{ dataSource: catalog.home, nodes: [] }];
      // DDL has no `statement`, and has to reach every shard.
      if (route.length <= limit || !statement) return route;
      throw new Refusal(`a statement on ${route.length} shards`, 'Give its sharding key.');
    };
  };
}
