import type { DatabaseView } from '@shardloom/kernel';
import { SqlError } from '@shardloom/spi';
import { fault, note, type Finding } from './finding.ts';

const maxShown = 160;

export async function unfinishedDdl({ journal }: DatabaseView): Promise<Finding[]> {
  try {
    const entries = (await journal?.store.list()) ?? [];
    return entries.map(({ statement }) =>
      fault(`DDL is unfinished, or still running: ${statement.slice(0, maxShown)}`),
    );
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    return [note(`cannot look for unfinished DDL: ${error.message}`)];
  }
}
