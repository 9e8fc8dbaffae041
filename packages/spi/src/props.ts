import type { Mistake } from './config.ts';
import type { Identity } from './live.ts';

/** As they are written, with the items of a list joined by commas. */
export type Props = Readonly<Record<string, string | undefined>>;

/** What a `type:` under `shardingAlgorithms`, `encryptors` and the like names. */
export interface Configurable<Made> {
  /** The props that it understands; any other gets a warning. Unset allows all. */
  readonly props?: readonly string[];
  /** The paths of `mistake` start at `props`, and `folder` is where the configuration is. */
  create(props: Props, mistake: Mistake, folder: string, identity?: Identity): Made;
}

/** A prop is required unless it has a `fallback`. */
export interface PropReader {
  text(name: string, fallback?: string): string;
  integer(name: string, least: number, fallback?: number, most?: number): number;
  long(name: string): bigint;
  /** False if it is absent. */
  flag(name: string): boolean;
}

const maxInt = 2 ** 31 - 1;

export function propReader(props: Props, mistake: Mistake): PropReader {
  function text(name: string, fallback?: string): string {
    const value = props[name] ?? fallback;
    if (value === undefined) throw mistake([], `the prop "${name}" is required`);
    return value.trim();
  }

  return {
    text,
    integer(name, least, fallback, most = maxInt) {
      const digits = text(name, fallback?.toString());
      const value = Number(digits);
      if (/^\d+$/.test(digits) && value >= least && value <= most) return value;
      throw mistake([name], `expected a whole number from ${least} to ${most}`);
    },
    long(name) {
      const value = parseLong(text(name));
      if (value === undefined) throw mistake([name], 'expected a whole number of 64 bits');
      return value;
    },
    flag(name) {
      const word = text(name, 'false').toLowerCase();
      if (word !== 'true' && word !== 'false') throw mistake([name], 'expected true or false');
      return word === 'true';
    },
  };
}

/** As Java's `Long.parseLong`. */
export function parseLong(text: string): bigint | undefined {
  const value = /^[+-]?0*\d{1,19}$/.test(text) ? BigInt(text) : undefined;
  return value !== undefined && BigInt.asIntN(64, value) === value ? value : undefined;
}
