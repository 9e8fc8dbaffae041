import type { ConfigPath, Definitions } from '@shardloom/spi';
import type { ShardingAlgorithm, ShardingTargets } from '../algorithms/index.ts';
import type { Strategy } from '../tree/build.ts';
import { chooseByColumn, chooseByColumns, chooseByHint } from '../tree/choosers.ts';
import type { Reading } from './reading.ts';
import type { StrategyRule } from './schema.ts';

/** Gives nothing for a strategy that is absent or `none`. */
export type ReadStrategy = (
  written: StrategyRule | null | undefined,
  path: ConfigPath,
) => Strategy | undefined;

export function strategyReader(
  { rule, mistake }: Reading,
  algorithms: Definitions<ShardingAlgorithm>,
): ReadStrategy {
  return (written, path) => {
    if (!written) return undefined;
    if (Object.keys(written).length > 1)
      throw mistake(path, 'choose one of standard, complex, hint and none');
    const kind = (['standard', 'complex', 'hint'] as const).find((each) => written[each]);
    const name = kind && written[kind]?.shardingAlgorithmName;
    if (!kind || name === undefined) return undefined;

    const column = written.standard?.shardingColumn ?? rule.defaultShardingColumn;
    const listed =
      kind === 'standard' ? [column ?? ''] : commaList(written.complex?.shardingColumns);
    if (kind !== 'hint' && !listed[0]) {
      const needs = 'it needs a shardingColumn, or the rule a defaultShardingColumn';
      throw mistake([...path, kind], kind === 'standard' ? needs : 'it needs shardingColumns');
    }
    const namePath = [...path, kind, 'shardingAlgorithmName'];
    const algorithm = algorithms.get(name, namePath);
    const chooser = chooserOf(algorithm, kind, listed);
    if (!chooser) throw mistake(namePath, `"${name}" cannot serve a ${kind} strategy`);
    return { kind, tableCount: algorithm.tableCount, chooser };
  };
}

export function commaList(text = ''): string[] {
  return text.split(',').flatMap((word) => word.trim() || []);
}

function chooserOf(
  algorithm: ShardingAlgorithm,
  kind: Strategy['kind'],
  listed: readonly string[],
): Strategy['chooser'] | undefined {
  const homeOf = ({ names }: ShardingTargets): string => names[0] ?? '';
  switch (kind) {
    case 'standard': {
      const standard = algorithm.standard?.bind(algorithm, listed[0] ?? '');
      if (!standard) return undefined;
      return (targets, slot) => {
        const sharder = standard(targets);
        const choose = chooseByColumn(sharder, slot, homeOf(targets));
        const edges = sharder.edges?.bind(sharder);
        return { columns: listed, choose, signature: sharder.signature, edges };
      };
    }
    case 'complex': {
      const complex = algorithm.complex?.bind(algorithm, listed);
      if (!complex) return undefined;
      return (targets, slot) => {
        const sharder = complex(targets);
        const choose = chooseByColumns(sharder, slot, homeOf(targets));
        return { columns: sharder.columns, choose, signature: sharder.signature };
      };
    }
    case 'hint': {
      const hint = algorithm.hint?.bind(algorithm);
      if (!hint) return undefined;
      return (targets, slot) => ({ columns: [], choose: chooseByHint(hint(targets), slot) });
    }
  }
}
