import type { CompileRoute, Route } from '@shardloom/spi';
import { placementCheck } from './placements.ts';

/** Chains the decorators' steps, each refining the route that the one before it made. */
export const compileRoute: CompileRoute = (decorators, statement, catalog) => {
  const steps = decorators.flatMap((decorator) => decorator.route?.(statement, catalog) ?? []);
  const home: Route = [{ dataSource: catalog.home, nodes: [] }];
  const check = statement && placementCheck(statement, catalog.home);
  return (seed, values) => {
    let route = seed;
    for (const step of steps) route = step(route, values);
    check?.(route);
    return route.length > 0 ? route : home;
  };
};
