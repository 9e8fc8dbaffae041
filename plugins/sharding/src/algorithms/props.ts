import type { Mistake } from '@shardloom/spi';
import type { AlgorithmProps } from './algorithm.ts';

export interface PropReader {
  text(name: string): string;
  /** Required unless it has a `fallback`. */
  integer(name: string, least: number, fallback?: number): number;
  /** False if it is absent. */
  flag(name: string): boolean;
}

const maxInt = 2 ** 31 - 1;

export function propReader(props: AlgorithmProps, mistake: Mistake): PropReader {
  function text(name: string, fallback?: string): string {
    const value = props[name] ?? fallback;
    if (value === undefined) throw mistake([], `the prop "${name}" is required`);
    return value.trim();
  }

  return {
    text,
    integer(name, least, fallback) {
      const digits = text(name, fallback?.toString());
      const value = Number(digits);
      if (/^\d+$/.test(digits) && value >= least && value <= maxInt) return value;
      throw mistake([name], `expected a whole number from ${least} to ${maxInt}`);
    },
    flag(name) {
      const word = text(name, 'false').toLowerCase();
      if (word !== 'true' && word !== 'false') throw mistake([name], 'expected true or false');
      return word === 'true';
    },
  };
}
