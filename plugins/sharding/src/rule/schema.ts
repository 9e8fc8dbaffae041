import { z } from 'zod';

const name = z.string().trim().min(1);

/** ShardingSphere has it and Shardloom does not; `unsupported.ts` says so by name. */
const unsupported = z.unknown().optional();

const strategy = z.strictObject({
  standard: z
    .strictObject({ shardingColumn: name.optional(), shardingAlgorithmName: name })
    .optional(),
  // Written `none:`, and exported as `none: ''`.
  none: z.union([z.null(), z.literal(''), z.strictObject({})]).optional(),
  complex: unsupported,
  hint: unsupported,
});

const anyTable = {
  logicTable: name.optional(),
  keyGenerateStrategy: unsupported,
  auditStrategy: unsupported,
};

const table = z.strictObject({
  ...anyTable,
  actualDataNodes: name.optional(),
  databaseStrategy: strategy.nullish(),
  tableStrategy: strategy.nullish(),
});

const autoTable = z.strictObject({
  ...anyTable,
  actualDataSources: name.optional(),
  shardingStrategy: strategy,
});

const algorithm = z.strictObject({ type: name, props: z.record(z.string(), z.string()).nullish() });

export const ruleSchema = z.strictObject({
  tables: z.record(name, table.nullable()).nullish(),
  autoTables: z.record(name, autoTable).nullish(),
  bindingTables: z.array(name).nullish(),
  defaultDatabaseStrategy: strategy.nullish(),
  defaultTableStrategy: strategy.nullish(),
  defaultShardingColumn: name.optional(),
  shardingAlgorithms: z.record(name, algorithm).nullish(),
  defaultKeyGenerateStrategy: unsupported,
  defaultAuditStrategy: unsupported,
  keyGenerateStrategies: unsupported,
  keyGenerators: unsupported,
  auditors: unsupported,
  broadcastTables: unsupported,
  shardingCache: unsupported,
});

export type Rule = z.infer<typeof ruleSchema>;
export type TableRule = z.infer<typeof table>;
export type AutoTableRule = z.infer<typeof autoTable>;
export type StrategyRule = z.infer<typeof strategy>;
