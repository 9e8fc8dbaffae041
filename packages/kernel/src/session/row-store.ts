import { randomUUID } from 'node:crypto';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RowBatch } from '@shardloom/spi';
import { required } from '@shardloom/spi';

/** Rows past this much go to a file. */
const bytesInMemory = 2 ** 20;

interface Filed {
  readonly kind: 'filed';
  readonly position: number;
  readonly length: number;
  readonly count: number;
}

export type KeptRows = RowBatch | Filed;

/** Keeps rows for later. Its file has no name, so it is gone once closed, however the process ends. */
export class RowStore {
  private file: FileHandle | undefined;
  private held = 0;
  private end = 0;

  async keep(batch: RowBatch): Promise<KeptRows> {
    const { bytes, count } = batch;
    if ((this.held += bytes.length) <= bytesInMemory) return batch;
    this.file ??= await namelessFile();
    await this.file.appendFile(bytes);
    this.end += bytes.length;
    return { kind: 'filed', position: this.end - bytes.length, length: bytes.length, count };
  }

  async load(kept: KeptRows): Promise<RowBatch> {
    if (kept.kind === 'rows') return kept;
    const bytes = Buffer.allocUnsafe(kept.length);
    await required(this.file, 'a file of rows').read(bytes, 0, kept.length, kept.position);
    return { kind: 'rows', bytes, count: kept.count };
  }

  close(): void {
    void this.file?.close().catch(() => undefined);
  }
}

async function namelessFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `shardloom-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  await unlink(path);
  return file;
}
