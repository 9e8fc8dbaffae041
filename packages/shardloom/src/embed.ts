// The entry `shardloom/embed`. It imports no plugin and no stage, so a bundle has only those given.
export type { Config, DataSource, LogicalDatabase } from './library/config.ts';
export type { Row } from './library/driver.ts';
export { embed, type Database, type EmbedOptions, type OpenOptions } from './library/embed.ts';
export type { DriverOptions } from './library/gateway.ts';
export type { Hints } from './library/hints.ts';
export type { Rules, ShardingRule } from './library/rules.ts';
export type {
  PhysicalStatement,
  Queryable,
  QueryOptions,
  QueryResult,
} from './library/statements.ts';
export type { Transaction, TransactionOptions } from './library/transaction.ts';
