import type { WriteStream } from 'node:tty';

const quietMs = 1000;
const redrawMs = 200;

export interface Progress {
  /** Unset where nobody would see it. */
  readonly report: ((share: number) => void) | undefined;
  readonly clear: () => void;
}

/** One line on a terminal, once a statement has taken a while. */
export function showProgress(terminal: WriteStream): Progress {
  const start = Date.now();
  let drawnAt: number | undefined;
  function report(share: number): void {
    const now = Date.now();
    if (now - start < quietMs || now - (drawnAt ?? 0) < redrawMs) return;
    drawnAt = now;
    terminal.write(
      `\rReading: ${Math.floor(share * 100)}% in ${Math.floor((now - start) / 1000)} s\x1b[K`,
    );
  }
  function clear(): void {
    if (drawnAt !== undefined) terminal.write('\r\x1b[K');
    drawnAt = undefined;
  }
  return { report: terminal.isTTY ? report : undefined, clear };
}
