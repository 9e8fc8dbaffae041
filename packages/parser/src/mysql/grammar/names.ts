import type { Identifier, QualifiedName, TableRef } from '@shardloom/ast';
import type { Parser } from '../../engine/parser.ts';
import type { Step } from '../../engine/rule.ts';
import type { Token } from '../../engine/vocabulary.ts';
import { unqualified } from '../../grammar/names.ts';
import { isValidName, unquote } from '../lexical/decode.ts';
import { rule } from './rules.ts';
import { inParens, string } from './tokens.ts';

export function writtenName(p: Parser, token: Token): Identifier {
  const text = p.textOf(token);
  const quoted = token.tokenType.name === '<quoted>';
  return {
    name: quoted ? unquote(text) : text,
    quoted,
    start: token.startOffset,
    stop: token.stop,
  };
}

export const lowered = (p: Parser, written: Identifier): Identifier => ({
  ...written,
  name: p.compute(() => written.name.toLowerCase()),
});

const asTable = (p: Parser, written: Identifier): Identifier =>
  p.mode.lowerCaseTables ? lowered(p, written) : written;

/** Of an index or a constraint. */
export const exactName: Step<Identifier> = (p) => writtenName(p, p.take('<name>'));

/** Of a column, and of most other things. */
export const name: Step<Identifier> = (p) => lowered(p, exactName(p));

/** Of a database, a table or a table's alias. */
export const tableWord: Step<Identifier> = (p) => asTable(p, exactName(p));

export const namesInParens = inParens(name);
export const optionalNames: Step<Identifier[]> = (p) => p.when(p.at('('), namesInParens) ?? [];

const stringAsName: Step<Identifier> = (p) => {
  const { value, start, stop } = string(p);
  p.require(isValidName(value), 'invalid character in identifier');
  return lowered(p, { name: value, quoted: true, start, stop });
};

export const nameOrString = rule(
  'nameOrString',
  (p): Identifier => p.when(p.sees('<string>'), stringAsName) ?? name(p),
);

/** The next token, whatever it is, as a name. */
export function keywordName(p: Parser, text = p.peek().image): Identifier {
  const { startOffset: start, stop } = p.peek();
  return { name: text, quoted: false, start, stop };
}

/** Of a character set or a collation. */
export const charsetName = rule('charsetName', (p): Identifier => {
  const reserved = keywordName(p);
  return p.maybeOneOf('binary', 'default') ? reserved : nameOrString(p);
});

export const collationName: Step<QualifiedName> = (p) => unqualified(charsetName(p));

export const charsetWords = ['character set', 'char set', 'charset'] as const;

/** Up to `most` names with dots between them, short of a `.*`. The last is left as written. */
const dotted = rule('dotted', (p, most: number): QualifiedName => {
  const { start } = p;
  // ODBC drivers write an empty database: `.t`.
  const room = most - Number(p.accept('.'));
  const qualifiers: Identifier[] = [];
  let last = exactName(p);
  p.while(
    () => qualifiers.length + 1 < room && p.at('.') && !p.at('*', 2),
    () => {
      p.take('.');
      qualifiers.push(asTable(p, last));
      last = exactName(p);
    },
  );
  return { qualifiers, name: last, start, stop: last.stop };
});

export const tablePath: Step<QualifiedName> = (p) => {
  const path = dotted(p, 2);
  return { ...path, name: asTable(p, path.name) };
};

export const columnPath: Step<QualifiedName> = (p) => {
  // An empty database needs a table after it.
  p.require(!p.at('.') || p.at('.', 3));
  const path = dotted(p, 3);
  return { ...path, name: lowered(p, path.name) };
};

/** In DDL a column may have its table's name before it, to no effect. */
export const columnName: Step<Identifier> = (p) => columnPath(p).name;

/** A table's name alone. */
export const tableName: Step<TableRef> = (p) => {
  const path = tablePath(p);
  const { start, stop } = path;
  return { kind: 'table', name: path, alias: undefined, sample: undefined, start, stop };
};

export const account = rule('account', (p): void => {
  const own = p.maybeOneOf('current_user ( )', 'current_user', 'current_role ( )');
  p.when(!own, () => {
    nameOrString(p);
    p.when(p.sees('<user>'), () => p.take('<user>'));
  });
});
