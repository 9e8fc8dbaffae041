import type { Fingerprint, LiteralValue, Script } from '@shardloom/ast';
import type { Dialect } from './dialect.ts';
import { Parser } from './engine/parser.ts';
import { postgresql } from './postgresql/dialect.ts';

export type DialectName = 'mysql' | 'postgresql';

export interface ParseOptions {
  readonly dialect: DialectName;
}

export interface SqlParser {
  /** Throws a `ParseError`. */
  readonly parse: (sql: string) => Script;
  /** Never throws. Text that is not made of tokens gets a key that no valid text has. */
  readonly fingerprint: (sql: string) => Fingerprint;
  /** Decodes the text of one of a fingerprint's slots. */
  readonly readLiteral: (text: string) => LiteralValue;
}

function bind(dialect: Dialect): SqlParser {
  // Analysing the grammar takes a while, and a process may never parse.
  let parser: Parser | undefined;
  return {
    parse: (sql) => (parser ??= new Parser(dialect)).parse(sql),
    fingerprint: dialect.fingerprint,
    readLiteral: dialect.readLiteral,
  };
}

const parsers = new Map<DialectName, SqlParser>([['postgresql', bind(postgresql)]]);

export function sqlParser(dialect: DialectName): SqlParser {
  const parser = parsers.get(dialect);
  if (!parser) throw new Error(`The SQL dialect "${dialect}" is not supported; use "postgresql"`);
  return parser;
}

export function parse(sql: string, { dialect }: ParseOptions): Script {
  return sqlParser(dialect).parse(sql);
}

export function fingerprint(sql: string, { dialect }: ParseOptions): Fingerprint {
  return sqlParser(dialect).fingerprint(sql);
}

export function readLiteral(text: string, { dialect }: ParseOptions): LiteralValue {
  return sqlParser(dialect).readLiteral(text);
}
