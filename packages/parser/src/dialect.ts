import type * as ast from '@shardloom/ast';
import type { Step } from './engine/rule.ts';
import type { Keywords, Token, Vocabulary } from './engine/vocabulary.ts';

/** All that the shared grammar needs to know of a database's SQL. */
export interface Dialect {
  readonly tokenize: (sql: string, vocabulary: Vocabulary) => Token[];
  readonly fingerprint: (sql: string) => ast.Fingerprint;
  readonly readLiteral: (text: string) => ast.LiteralValue;
  /** The name that a word or a quoted identifier stands for. */
  readonly readName: (image: string, quoted: boolean) => string;
  readonly keywords: Keywords;
  readonly precedence: Precedence;
  readonly rules: DialectRules;
}

/** Higher levels bind tighter. An operator without an entry of its own is `<operator>`. */
export interface Precedence {
  readonly prefix: ReadonlyMap<string, number>;
  /** Keyed by the operator's first token. Postfix operators are here too. */
  readonly infix: ReadonlyMap<string, number>;
  /** Levels whose operators do not chain, as in `a < b < c`. */
  readonly nonAssociative: ReadonlySet<number>;
}

/** The choices that a dialect assembles from shared rules and its own. */
export interface DialectRules {
  readonly script: Step<ast.Script>;
  readonly statement: Step<ast.Statement>;
  readonly queryOrWrite: Step<ast.Query | ast.Write>;
  readonly query: Step<ast.Query>;
  readonly expression: Step<ast.Expression>;
  /** An expression with no operator outside parentheses. */
  readonly primary: Step<ast.Expression>;
  readonly typeName: Step<ast.TypeName>;
  /** A function in FROM, a subquery, a table or a join in parentheses. */
  readonly tablePrimary: Step<ast.FromItem>;
}
