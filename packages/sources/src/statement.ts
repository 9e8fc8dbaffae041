import type { Statement, TableRef } from '@shardloom/ast';
import type {
  Constant,
  ExecuteOptions,
  Reading,
  Session,
  SourceTable,
  SqlParser,
} from '@shardloom/spi';
import type { Mounts } from './mounts.ts';

/** A mention of a source's table. */
export interface Reference {
  readonly node: TableRef;
  readonly table: SourceTable;
  readonly isDatabase: boolean;
}

/** A client's statement that concerns sources. */
export interface Sourced {
  readonly mounts: Mounts;
  /** The session underneath, which knows nothing of sources. */
  readonly session: Session;
  /** The logical database has no data source that could run the statement. */
  readonly alone: boolean;
  readonly parser: SqlParser;
  readonly sql: string;
  readonly ast: Statement;
  readonly references: readonly Reference[];
  /** The tables that it names and that are no source's. */
  readonly others: readonly TableRef[];
}

/** One execution of such a statement. */
export interface Running extends Sourced, Reading {
  readonly options: ExecuteOptions;
  /** Each parameter; unset where its type cannot be read. */
  readonly constants: readonly (Constant | undefined)[];
}
