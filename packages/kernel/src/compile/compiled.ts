import type {
  DeclareCursor,
  Kill,
  SetVariable,
  Show,
  Statement,
  TransactionControl,
  Use,
} from '@shardloom/ast';
import type { Database } from '../database.ts';
import type { Translated } from '../translate/compile.ts';
import type { DataPlan } from './data-plan.ts';

/** What a statement's shape turned out to be. */
export type Compiled =
  | { readonly kind: 'empty' }
  | { readonly kind: 'transaction'; readonly ast: TransactionControl }
  | { readonly kind: 'set'; readonly ast: SetVariable }
  | { readonly kind: 'data'; readonly plan: DataPlan }
  | { readonly kind: 'translated'; readonly plan: Translated }
  /** The rest hold positions or literals of their own text, and so are never cached. */
  | { readonly kind: 'preview'; readonly sql: string }
  /** A cursor whose rows are not all at home, with the text of its query. */
  | { readonly kind: 'cursor'; readonly ast: DeclareCursor; readonly sql: string }
  | { readonly kind: 'command'; readonly ast: Statement }
  | { readonly kind: 'connection'; readonly ast: Use | Kill | Show };

/** The statement is about another logical database, and has to be compiled there. */
export interface Elsewhere {
  readonly kind: 'elsewhere';
  readonly database: Database;
}
