import { connect, type Socket } from 'node:net';
import type { Writable } from 'node:stream';

// What every protocol's sockets need.

/** A promise that is resolved from outside. */
export class Deferred<Value = void> {
  resolve: (value: Value) => void = () => undefined;
  readonly promise = new Promise<Value>((resolve) => {
    this.resolve = resolve;
  });
}

let due: (() => void)[] = [];

/**
 * Puts off a socket write until every socket that is ready has been read. A write wakes another
 * process, which may take this core and its caches, so under load it pays to do the thinking for
 * all clients first and the writing afterwards. With one client it costs no extra wait.
 */
export function atEndOfTurn(write: () => void): void {
  if (due.push(write) === 1) setImmediate(writeAll);
}

function writeAll(): void {
  const writes = due;
  due = [];
  for (const write of writes) write();
}

/** Resolves when a full socket has drained or closed. Returns nothing if it is not full. */
export function roomIn(socket: Writable): Promise<void> | undefined {
  if (!socket.writableNeedDrain) return undefined;
  return new Promise((resolve) => {
    const settle = (): void => {
      socket.off('drain', settle).off('close', settle);
      resolve();
    };
    socket.on('drain', settle).on('close', settle);
  });
}

/** One for all sockets: each read is copied out before the next can begin. */
let landing: Buffer | undefined;
const keepAliveMs = 30_000;

/** A stream's own reading allocates 64 KB each time, which shows in a point select. */
export function connectToServer(host: string, port: number): Socket {
  const buffer = (landing ??= Buffer.allocUnsafe(64 * 1024));
  const callback = (length: number): boolean => {
    const chunk = Buffer.allocUnsafe(length);
    buffer.copy(chunk, 0, 0, length);
    socket.emit('data', chunk);
    return true;
  };
  const socket = connect({ host, port, onread: { buffer, callback } });
  return socket.setNoDelay(true).setKeepAlive(true, keepAliveMs);
}

/** Gives a socket to `use`, and destroys it unless that succeeds in time. */
export async function usedInTime<Result>(
  socket: Socket,
  timeoutMs: number,
  use: (socket: Socket) => Promise<Result>,
): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise<Result>((resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`no answer within ${timeoutMs} ms`)), timeoutMs);
      socket.on('error', reject);
      use(socket).then(resolve, reject);
    });
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
