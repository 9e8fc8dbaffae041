import type { DatabaseConfig, RuleConfig } from '@shardloom/spi';
import { z } from 'zod';
import { readDataSource } from './data-source.ts';
import { taggedRules } from './rules.ts';
import { name } from './schemas.ts';
import type { Section } from './section.ts';
import { mapOf } from './tree.ts';

const schema = z.strictObject({
  databaseName: name.optional(),
  schemaName: name.optional(),
  dataSources: z.record(z.string(), z.unknown()).optional(),
  rules: z.array(z.unknown()).optional(),
});

/** One that has neither data sources nor rules is there to be filled by DistSQL. */
export function readDatabase(file: Section, folder: string): DatabaseConfig {
  const { databaseName, schemaName } = file.read(schema);
  const logicalName = databaseName ?? schemaName;
  if (logicalName === undefined) throw file.mistake(['databaseName'], 'is required');
  if (databaseName !== undefined) file.ignore(['schemaName']);

  const sources = file.at('dataSources');
  const dataSources = sources.keys().map((key) => readDataSource(key, sources.at(key)));

  const rules = [...taggedRules(file)].map(([tag, rule]): RuleConfig => ({
    tag,
    data: mapOf(rule.tree),
    read: (schema) => rule.read(schema),
    ignore: (keys) => rule.ignore(keys),
    mistake: rule.mistake,
  }));
  if (dataSources.length === 0 && rules.length > 0)
    throw sources.mistake([], 'needs at least one data source');
  return { name: logicalName, folder, dataSources, rules };
}
