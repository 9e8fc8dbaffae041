import { AsyncLocalStorage } from 'node:async_hooks';
import type { SqlParser } from '@shardloom/spi';
import { startOfHints } from '@shardloom/spi';
import { tiedToCaller, type Started } from './lazy.ts';

type Value = string | number | bigint;
type Values = Value | readonly Value[];

/** The hints of a statement's comment. One that is `undefined` cancels that of an outer call. */
export interface Hints {
  readonly shardingDatabaseValue?: Values | undefined;
  readonly shardingTableValue?: Values | undefined;
  readonly [forOneTable: `${string}.sharding${'Database' | 'Table'}Value`]: Values | undefined;
  readonly disableAuditNames?: string | readonly string[] | undefined;
  readonly dataSourceName?: string | undefined;
  readonly skipSqlRewrite?: boolean | undefined;
  readonly writeRouteOnly?: boolean | undefined;
  readonly shadow?: boolean | undefined;
  /** For plugins and shadow algorithms that read names of their own. */
  readonly custom?: Readonly<Record<string, Values | boolean | undefined>>;
}

const known =
  /^(([^.]+\.)?sharding(Database|Table)Value|disableAuditNames|dataSourceName|skipSqlRewrite|writeRouteOnly|shadow)$/;
/** A comment has no quoting: these would end it, divide it, or look to a driver like a parameter. */
const unspellable = /[*,=?'"`\\\0]|^\s|\s$|^$/;

/** Keeps hints with an async call, and writes them into its statements. */
export class HintScope {
  readonly #storage = new AsyncLocalStorage<ReadonlyMap<string, string>>();

  constructor(private readonly parser: SqlParser) {}

  run<Result>({ custom, ...hints }: Hints, work: () => Result): Started<Result> {
    const stray = Object.keys(hints).find((name) => !known.test(name));
    if (stray !== undefined)
      throw new TypeError(`there is no hint "${stray}"; a plugin's own go under "custom"`);
    const given = Object.entries<unknown>({ ...hints, ...custom });
    // An outer hint for one table would win over this call's for all.
    const stands = ([outer]: [string, string]): boolean =>
      !given.some(([name]) => outer.endsWith(`.${name}`));
    const pairs = new Map([...(this.#storage.getStore() ?? [])].filter(stands));
    for (const [name, value] of given) {
      if (value === undefined) pairs.delete(name);
      else pairs.set(name, pairOf(name, value));
    }
    return this.#storage.run(pairs, () => tiedToCaller(work()));
  }

  /** Puts the caller's hints before each statement, and before its own, which therefore win. */
  apply(sql: string): string {
    const pairs = this.#storage.getStore();
    if (!pairs?.size) return sql;
    const comment = `/* SHARDINGSPHERE_HINT: ${[...pairs.values()].join(', ')} */ `;
    let hinted = comment;
    let rest = sql;
    while (rest.includes(';')) {
      const { stop, next } = this.parser.firstStatement(rest);
      if (next === undefined) break;
      const start = stop + startOfHints(rest.slice(stop, next));
      hinted += rest.slice(0, start) + comment;
      rest = rest.slice(start);
    }
    return hinted + rest;
  }

  isSeveral(sql: string): boolean {
    return sql.includes(';') && this.parser.firstStatement(sql).next !== undefined;
  }

  close(): void {
    this.#storage.disable();
  }
}

function pairOf(name: string, value: unknown): string {
  const values: unknown[] = [value].flat();
  const plain = (each: unknown): boolean =>
    /^(string|number|bigint|boolean)$/.test(typeof each) && !unspellable.test(String(each));
  if (plain(name) && values.length > 0 && values.every(plain)) return `${name}=${values.join(',')}`;
  throw new TypeError(
    `the hint "${name}" needs numbers, booleans or words, with none of * , = ? \\ or a quote`,
  );
}
