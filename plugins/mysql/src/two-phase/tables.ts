import type { Xid } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import { quoteText } from '../dialect/quoting.ts';

export const decisions = 'shardloom_commit_v1';
/** Reading it takes a snapshot. It has no rows, so that doing so can never wait or block. */
export const empty = 'shardloom_empty_v1';

export const board = 'shardloom_waiting_v1';

export function spell({ global, branch }: Xid): string {
  return `${quoteText(global)}, ${quoteText(branch)}`;
}

export function errnoOf(error: unknown): string {
  return (error instanceof SqlError ? error.diagnostic.extra?.errno : undefined) ?? '';
}
