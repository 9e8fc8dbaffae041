import { InvalidArgumentError } from 'commander';
import type { Server } from './serve.ts';

// What the commands that keep running have in common.

export const defaultPort = 3307;

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a number from ${least} to ${most}.`);
  };
}

export const parsePort = wholeNumber(0, 65_535);

/** A signal that comes during start-up is honoured as soon as there is something to close. */
export async function runUntilSignal(start: () => Promise<Server>): Promise<void> {
  const signalled = new Promise((resolve) => {
    // They stay installed: npm passes on the Ctrl-C that the terminal has already sent.
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, resolve);
  });
  const server = await start();
  await signalled;
  await server.close();
}
