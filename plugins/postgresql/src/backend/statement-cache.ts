import { LRUCache } from 'lru-cache';
import { target } from '../wire/codes.ts';
import type { Link } from './link.ts';

export interface NamedStatement {
  readonly key: string;
  readonly name: string;
  /** False until the server confirms it, as its Parse may yet fail or be skipped. */
  parsed: boolean;
}

const maxStatements = 256;
const maxTextLength = 1024 * 1024;

/** The statements that one connection keeps prepared. A name is never used twice. */
export class StatementCache {
  readonly #statements: LRUCache<string, NamedStatement>;
  #count = 0;

  constructor(link: Link) {
    this.#statements = new LRUCache({
      max: maxStatements,
      maxSize: maxTextLength,
      sizeCalculation: (_, key) => key.length,
      dispose: ({ name }) => link.closeLater(target.statement, name),
    });
  }

  /**
   * A statement that is ready, or a new one for the caller to parse. Unset while another request's
   * Parse of it is unanswered, and for text that is too long to keep.
   */
  claim(sql: string, reuse: number, types: readonly number[]): NamedStatement | undefined {
    if (sql.length > maxTextLength / 8) return undefined;
    const key = `${reuse} ${types.join()} ${sql}`;
    const known = this.#statements.get(key);
    if (known !== undefined) return known.parsed ? known : undefined;
    const statement = { key, name: `shardloom_${++this.#count}`, parsed: false };
    return this.#statements.set(key, statement).has(key) ? statement : undefined;
  }

  forget(statement: NamedStatement): void {
    if (this.#statements.peek(statement.key) === statement) this.#statements.delete(statement.key);
  }

  clear(): void {
    this.#statements.clear();
  }

  /** Requests pipelined behind a statement that drops them all cannot wait to see its tag. */
  readonly anticipate = (sql: string): void => {
    if (this.#statements.size > 0 && /^\s*(?:discard|deallocate)\b/i.test(sql)) this.clear();
  };
}
