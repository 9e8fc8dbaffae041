import { defaultMaxMergeBytes, SqlError } from '@shardloom/spi';

/** Roughly what the runtime spends on one small object and the entry that holds it. */
export const objectBytes = 100;

/** An estimate of the memory that one statement's merge holds. */
export class Budget {
  private held = 0;

  constructor(private readonly maxBytes = defaultMaxMergeBytes) {}

  hold(bytes: number): void {
    this.held += bytes;
    if (this.held <= this.maxBytes) return;
    throw new SqlError({
      code: '53200',
      message: `merging the shards' results needs more than max-merge-bytes (${this.maxBytes})`,
      hint: 'Work on fewer rows at a time, or add the sharding key to GROUP BY or DISTINCT.',
    });
  }

  release(bytes: number): void {
    this.held -= bytes;
  }
}

/** Copies bytes into a string, which is smaller than a buffer and keeps no batch alive. */
export function keep(bytes: Buffer): string {
  return bytes.toString('latin1');
}

export function restore(kept: string): Buffer {
  return Buffer.from(kept, 'latin1');
}
