import type { Completion, LoadRow, LoadSink, LoadSplitter } from '@shardloom/spi';
import type { LoadPart } from './load.ts';
import { addLoads } from './streams.ts';

const rowsPerBatch = 16_384;
const bytesPerBatch = 8 * 2 ** 20;

export interface Batches {
  change(rows: readonly LoadRow[]): readonly LoadRow[] | Promise<readonly LoadRow[]>;
  /** Starts the statement that loads one batch. */
  open(part: LoadPart & { readonly more: true }): Promise<LoadSink>;
  finish(completion: Completion): Promise<Completion>;
}

/** Changes a load's rows a batch at a time, and sends each batch as a statement of its own. */
export function batchedLoad(splitter: LoadSplitter, batches: Batches): LoadSink {
  let batch: LoadRow[] = [];
  let bytes = 0;
  let firstLine: number | undefined;
  const completions: Completion[] = [];

  async function send(): Promise<void> {
    const given = batch;
    [batch, bytes] = [[], 0];
    const line = given[0]?.line ?? 0;
    firstLine ??= line;
    const rows = given.length > 0 ? await batches.change(given) : given;
    const sink = await batches.open({
      more: true,
      skippedLines: line - firstLine,
      relocate: (diagnostic) => splitter.relocate(diagnostic, rows),
    });
    try {
      await sink.write(splitter.frame(rows));
      completions.push(await sink.end());
    } catch (error) {
      await sink.abort('the load has failed');
      throw error;
    }
  }

  function hold(rows: readonly LoadRow[]): void {
    for (const row of rows) {
      batch.push(row);
      bytes += row.bytes.length;
    }
  }

  return {
    async write(chunk) {
      hold(splitter.push(chunk));
      if (batch.length >= rowsPerBatch || bytes >= bytesPerBatch) await send();
    },
    async end() {
      hold(splitter.end());
      if (batch.length > 0 || completions.length === 0) await send();
      return batches.finish(addLoads(completions));
    },
    abort: () => Promise.resolve(),
  };
}
