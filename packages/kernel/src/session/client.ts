import type { Diagnostic, Lease } from '@shardloom/spi';
import type { Database } from '../database.ts';
import type { SchemaView } from './schema-view.ts';
import type { SessionSettings } from './settings.ts';
import type { Transaction } from './transaction.ts';

/** One client's state, which the statements of its session work on. */
export interface Client {
  readonly database: Database;
  readonly lease: Lease;
  readonly settings: SessionSettings;
  readonly schema: SchemaView;
  readonly transaction: Transaction;
  readonly notify: (notice: Diagnostic) => void;
  /** The client has asked to cancel the statement that is running. */
  cancelled: boolean;
  /** The tenure of the connection on which it last drew from a sequence. */
  drewOn: object | undefined;
}
