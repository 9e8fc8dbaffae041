import type { SetVariable, Statement, TransactionControl } from '@shardloom/ast';
import type { DataPlan } from './data-plan.ts';

/** What a statement's shape turned out to be. */
export type Compiled =
  | { readonly kind: 'empty' }
  | { readonly kind: 'transaction'; readonly ast: TransactionControl }
  | { readonly kind: 'set'; readonly ast: SetVariable }
  | { readonly kind: 'data'; readonly plan: DataPlan }
  /** These two hold positions in their own text, and so are never cached. */
  | { readonly kind: 'preview'; readonly start: number }
  | { readonly kind: 'command'; readonly ast: Statement };
