import type { AdminAction, AdminRow, Operations } from '@shardloom/spi';

export function command(run: (operations: Operations) => Promise<void>): AdminAction {
  return { kind: 'operate', run };
}

export function listing(
  columns: readonly string[],
  rows: (operations: Operations) => readonly AdminRow[] | Promise<readonly AdminRow[]>,
): AdminAction {
  return { kind: 'operate', columns, run: async (operations) => rows(operations) };
}
