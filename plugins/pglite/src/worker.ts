/** The thread that runs one PGlite, which blocks for the whole of each statement. */
import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { required } from '@shardloom/spi';
import { openFolder } from './folder.ts';
import { onCrash } from './internals.ts';
import type { Job, Reply, WorkerData } from './jobs.ts';
import { Logins } from './login.ts';
import { message, MessageBuffer } from './messages.ts';

const replyBytes = 64 * 1024;
const maxBacklogBytes = 1024 * 1024;
/** A COPY that finds no data would kill PGlite. At any other time, the server ignores this. */
const noMoreData = message('f', 'the statement was not run as a load\0');

const port = required(parentPort ?? undefined, 'the main thread');
const { folder, backlog } = workerData as WorkerData;
let fatalMessage: string | undefined;

function crash(error: unknown): never {
  // What WebAssembly's runtime throws at an exit is no `Error`.
  const reason = fatalMessage ?? (error instanceof Error ? error.message : 'PostgreSQL exited');
  port.postMessage({ kind: 'crash', reason } satisfies Reply);
  process.exit(1);
}

/** Blocks while the connection is behind, which is the only way to hold a statement back. */
function reply(output: Uint8Array, last: boolean): void {
  let waiting: number;
  while ((waiting = Atomics.load(backlog, 0)) > maxBacklogBytes && !last) {
    Atomics.wait(backlog, 0, waiting);
  }
  Atomics.add(backlog, 0, output.length);
  const bytes = new Uint8Array(output);
  port.postMessage({ kind: 'output', bytes, last } satisfies Reply, [bytes.buffer]);
}

function start(): Promise<PGlite> {
  return PGlite.create({
    dataDir: folder,
    onStderr(line) {
      fatalMessage = /^[\d\s:.+[\]A-Z-]*?(?:FATAL|PANIC): +(.*)/.exec(line)?.[1] ?? fatalMessage;
      return true;
    },
  });
}

async function exchange(database: PGlite, bytes: Uint8Array): Promise<void> {
  const output = new MessageBuffer();
  await database.execProtocolRawStream(Buffer.concat([bytes, noMoreData]), {
    onRawData(chunk) {
      // The chunk is a view of PostgreSQL's own buffer.
      output.push(chunk.slice());
      if (output.size >= replyBytes) reply(output.take(), false);
    },
  });
  reply(output.take(), true);
}

async function serve(): Promise<never> {
  const database = await (folder === undefined ? start() : openFolder(folder, start));
  onCrash(database, crash);
  const logins = new Logins(database);
  for await (const [job] of on(port, 'message') as AsyncIterable<[Job]>) {
    if (job.kind === 'close') break;
    if (job.kind === 'login') reply(await logins.answer(Buffer.from(job.bytes)), true);
    else await exchange(database, job.bytes);
  }
  await database.close();
  process.exit(0);
}

await serve().catch(crash);
