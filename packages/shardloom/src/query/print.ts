import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dialect, ResultStream, SourceRow } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { printers, type Format, type Printer } from './formats.ts';

/** Rows are gathered for this long, up to this many, so that a table's widths suit them. */
const gatherMs = 100;
const gatheredRows = 1000;

export async function print(
  stream: ResultStream,
  dialect: Dialect,
  { format, output }: { readonly format: Format; readonly output: Writable },
  beforeWriting: () => void,
): Promise<void> {
  async function write(text: string): Promise<void> {
    if ('isTTY' in output) beforeWriting();
    if (!output.write(text)) await once(output, 'drain');
  }
  let printer: Printer | undefined;
  let codec = dialect.rows([]);
  const rows: SourceRow[] = [];
  const flush = (): Promise<void> => write(printer?.rows(rows.splice(0)) ?? '');
  for (;;) {
    const reading = stream.read();
    if (
      rows.length > 0 &&
      !(await Promise.race([reading, sleep(gatherMs, undefined, { ref: false })]))
    )
      await flush();
    const event = await reading;
    if (event.kind === 'export')
      throw new Refusal('COPY TO from the command line', 'Use --format csv.');
    if (event.kind === 'columns') {
      codec = dialect.rows(event.columns);
      printer = printers[format](
        event.columns.map((column) => ({
          name: column.name,
          type: dialect.sources.typeOf(column),
        })),
      );
    }
    for (const row of event.kind === 'rows' ? codec.rows(event) : [])
      rows.push(codec.cells(row).map((cell) => cell?.toString() ?? null));
    if (rows.length >= gatheredRows || event.kind === 'done') await flush();
    if (event.kind !== 'done') continue;
    if (printer) await write(printer.end());
    else if (event.command) console.error([event.command, event.rows ?? []].flat().join(' '));
    return;
  }
}
