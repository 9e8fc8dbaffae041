import type { ConfigPath, Mistake, Services } from '@shardloom/spi';
import { shardingAlgorithms } from '../algorithms/index.ts';
import type { ShardingAlgorithm, ShardingTargets, StandardSharder } from '../algorithms/index.ts';
import type { Rule, StrategyRule } from './schema.ts';

export interface Strategy {
  /** As it is written. */
  readonly column: string;
  readonly tableCount: number | undefined;
  sharder(targets: ShardingTargets): StandardSharder;
}

/** Gives nothing for a strategy that is absent or `none`. */
export type ReadStrategy = (
  written: StrategyRule | null | undefined,
  path: ConfigPath,
) => Strategy | undefined;

export function strategyReader(rule: Rule, mistake: Mistake, services: Services): ReadStrategy {
  const algorithms = createAlgorithms(rule, mistake, services);

  return (written, path) => {
    if (!written) return undefined;
    for (const kind of ['complex', 'hint']) {
      if (kind in written) throw mistake([...path, kind], `the ${kind} strategy is not supported`);
    }
    if (Object.keys(written).length > 1) throw mistake(path, 'choose one of standard and none');
    if (!written.standard) return undefined;

    const { shardingColumn: column = rule.defaultShardingColumn, shardingAlgorithmName: name } =
      written.standard;
    if (column === undefined) {
      throw mistake(
        [...path, 'standard'],
        'it needs a shardingColumn, or the rule a defaultShardingColumn',
      );
    }
    const namePath = [...path, 'standard', 'shardingAlgorithmName'];
    const algorithm = algorithms.get(name);
    if (!algorithm) {
      throw mistake(namePath, `unknown sharding algorithm "${name}"`, {
        word: name,
        known: [...algorithms.keys()],
      });
    }
    const standard = algorithm.standard?.bind(algorithm);
    if (!standard) throw mistake(namePath, `"${name}" cannot serve a standard strategy`);
    return {
      column,
      tableCount: algorithm.tableCount,
      sharder: (targets) => standard(column, targets),
    };
  };
}

function createAlgorithms(
  rule: Rule,
  mistake: Mistake,
  services: Services,
): Map<string, ShardingAlgorithm> {
  const algorithms = new Map<string, ShardingAlgorithm>();
  for (const [name, { type, props }] of Object.entries(rule.shardingAlgorithms ?? {})) {
    const service = services.find(shardingAlgorithms, type);
    if (!service) {
      const known = services.types(shardingAlgorithms);
      throw mistake(
        ['shardingAlgorithms', name, 'type'],
        `the sharding algorithm type "${type}" is not supported; there are ${known.join(', ')}`,
        { word: type, known },
      );
    }
    const inProps: Mistake = (path, ...rest) =>
      mistake(['shardingAlgorithms', name, 'props', ...path], ...rest);
    const known = service.props;
    const stray = Object.keys(props ?? {}).find((prop) => known && !known.includes(prop));
    if (known && stray !== undefined)
      throw inProps([stray], `${type} has no prop "${stray}"`, { word: stray, known });
    algorithms.set(name, service.create(props ?? {}, inProps));
  }
  return algorithms;
}
