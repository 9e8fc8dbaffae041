import type { Dialect, Precedence } from '../dialect.ts';
import { expression } from '../grammar/expressions.ts';
import { query } from '../grammar/queries.ts';
import { script } from '../grammar/script.ts';
import { primary } from './grammar/primary.ts';
import { queryOrWrite, statement } from './grammar/statements.ts';
import { tablePrimary } from './grammar/table-functions.ts';
import { typeName } from './grammar/types.ts';
import { keywords } from './keywords.ts';
import { readLiteral, readName } from './lexical/decode.ts';
import { fingerprint } from './lexical/fingerprint.ts';
import { tokenize } from './lexical/lexer.ts';

/** From loosest to tightest. */
const levels = [
  { infix: 'or' },
  { infix: 'and' },
  { prefix: 'not' },
  { infix: 'is isnull notnull', nonAssociative: true },
  { infix: '< > = <= >= <>', nonAssociative: true },
  { infix: 'between in like ilike similar not', nonAssociative: true },
  { infix: '<operator> operator', prefix: '<operator> operator' },
  { infix: '+ -' },
  { infix: '* / %' },
  { infix: '^' },
  { infix: 'at' },
  { infix: 'collate' },
  { prefix: '+ -' },
  { infix: '::' },
];

function levelsOf(position: 'prefix' | 'infix'): Map<string, number> {
  return new Map(
    levels.flatMap((row, level) => row[position]?.split(' ').map((key) => [key, level]) ?? []),
  );
}

const precedence: Precedence = {
  prefix: levelsOf('prefix'),
  infix: levelsOf('infix'),
  nonAssociative: new Set(levels.flatMap((row, level) => (row.nonAssociative ? [level] : []))),
};

export const postgresql: Dialect = {
  tokenize,
  fingerprint,
  readLiteral,
  readName,
  keywords,
  precedence,
  rules: { script, statement, queryOrWrite, query, expression, primary, typeName, tablePrimary },
};
