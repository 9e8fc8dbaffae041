import type { Writable } from 'node:stream';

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
