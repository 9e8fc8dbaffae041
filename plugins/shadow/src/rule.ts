import type { FeatureContext, RuleConfig, SourceGroup } from '@shardloom/spi';
import { definitionsOf, readingOf } from '@shardloom/spi';
import { z } from 'zod';
import { shadowAlgorithms, type HintAlgorithm, type ShadowAlgorithm } from './algorithms.ts';

const name = z.string().trim().min(1);

const group = z.strictObject({
  productionDataSourceName: name.optional(),
  // Its name before ShardingSphere 5.2.
  sourceDataSourceName: name.optional(),
  shadowDataSourceName: name,
});

const table = z.strictObject({
  dataSourceNames: z.array(name).nullish(),
  shadowAlgorithmNames: z.array(name).nullish(),
});

const algorithm = z.strictObject({ type: name, props: z.record(z.string(), z.string()).nullish() });

const schema = z.strictObject({
  enable: z.boolean().default(true),
  dataSources: z.record(name, group),
  tables: z.record(name, table).nullish(),
  shadowAlgorithms: z.record(name, algorithm).nullish(),
  defaultShadowAlgorithmName: name.optional(),
});

export interface ShadowRule {
  readonly groups: readonly SourceGroup[];
  /** By the table's name in lower case. */
  readonly tables: ReadonlyMap<string, readonly ShadowAlgorithm[]>;
  /** For statements on any table, or none. */
  readonly byDefault: readonly HintAlgorithm[];
  /** For DDL and other commands. */
  readonly forCommands: readonly HintAlgorithm[];
}

export function readRule(config: RuleConfig, context: FeatureContext): ShadowRule {
  const reading = readingOf(config, schema, context);
  const { rule, mistake } = reading;
  const algorithms = definitionsOf(reading, 'shadowAlgorithms', shadowAlgorithms);

  const groups = Object.entries(rule.dataSources).map(([name, entry]): SourceGroup => {
    const main = entry.productionDataSourceName ?? entry.sourceDataSourceName;
    const blame: SourceGroup['mistake'] = (...problem) =>
      mistake(['dataSources', name], ...problem);
    if (main === undefined) throw blame('productionDataSourceName is required');
    return { name, main, others: [entry.shadowDataSourceName], mistake: blame };
  });
  if (groups.length === 0) throw mistake(['dataSources'], 'expected at least one group');
  if (!rule.enable) return { groups, tables: new Map(), byDefault: [], forCommands: [] };

  const known = groups.map(({ name }) => name);
  const tables = new Map<string, ShadowAlgorithm[]>();
  for (const [name, entry] of Object.entries(rule.tables ?? {})) {
    const path = ['tables', name];
    entry.dataSourceNames?.forEach((word, at) => {
      if (known.includes(word)) return;
      const problem = `unknown shadow data source "${word}"`;
      throw mistake([...path, 'dataSourceNames', at], problem, { word, known });
    });
    const own = (entry.shadowAlgorithmNames ?? []).map((word, at) =>
      algorithms.get(word, [...path, 'shadowAlgorithmNames', at]),
    );
    if (own.length === 0 && rule.defaultShadowAlgorithmName === undefined)
      throw mistake(path, 'it needs shadowAlgorithmNames, or a defaultShadowAlgorithmName');
    tables.set(name.toLowerCase(), [...(tables.get(name.toLowerCase()) ?? []), ...own]);
  }

  const byDefault = [rule.defaultShadowAlgorithmName ?? []].flat().map((word) => {
    const path = ['defaultShadowAlgorithmName'];
    const found = algorithms.get(word, path);
    if (found.kind !== 'hint') throw mistake(path, 'the default algorithm must go by hints');
    return found;
  });
  const forCommands = Object.keys(rule.shadowAlgorithms ?? {})
    .map((word) => algorithms.get(word, ['shadowAlgorithms', word]))
    .filter((found) => found.kind === 'hint');
  return { groups, tables, byDefault, forCommands };
}
