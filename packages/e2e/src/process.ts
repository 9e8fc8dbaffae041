import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

const built = join(import.meta.dirname, '../../../dist/bin.js');

export interface Running {
  readonly pid: number;
  /** All that it has printed so far, on either stream. */
  output(): string;
  /** Rejects, with the output, if the process ends first. */
  waitFor(pattern: RegExp): Promise<RegExpExecArray>;
  /** The exit code, or null if a signal killed it. */
  readonly exited: Promise<number | null>;
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Runs the built executable, as a user would. */
export function runShardloom(args: readonly string[], executable = built): Running {
  const child = spawn(process.execPath, [executable, ...args], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const kill = (): void => void child.kill('SIGKILL');
  process.once('exit', kill);
  const exited = once(child, 'close').then(([code]) => {
    process.off('exit', kill);
    return code as number | null;
  });

  let output = '';
  const watchers = new Set<() => void>();
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      for (const watcher of watchers) watcher();
    });
  }

  return {
    pid: child.pid ?? 0,
    exited,
    output: () => output,
    waitFor: (pattern) =>
      new Promise((resolve, reject) => {
        const look = (): void => {
          const match = pattern.exec(output);
          if (match && watchers.delete(look)) resolve(match);
        };
        watchers.add(look);
        look();
        void exited.then(() => reject(new Error(`shardloom ended:\n${output}`)));
      }),
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}
