import type { Show } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Cell, ResultColumn, StatementContext, Substitution, Token } from '@shardloom/spi';
import { editText, substitutionsOf } from '@shardloom/spi';
import { quoteName, quoteText } from '../dialect/quoting.ts';
import { plainString } from '../schema/expressions.ts';
import type { Screen } from './engine-views.ts';

// Catalogs show a column in disguise under its logical name, and leave out those that serve it.

function typeOf({ stored, length }: Substitution, otherwise: string): string {
  return stored.type.name === 'varchar' && length !== undefined ? `varchar(${length})` : otherwise;
}

const replacements: Readonly<Record<string, (each: Substitution, own: string) => string>> = {
  column_name: ({ name }) => quoteText(name),
  column_type: (each, own) => (typeOf(each, '') === '' ? own : quoteText(typeOf(each, ''))),
  character_maximum_length: ({ length }, own) => String(length ?? own),
  character_set_name: () => "'utf8mb4'",
  collation_name: () => "'utf8mb4_bin'",
};

/** Adds to the screen of a view of `information_schema` that has these columns. */
export function withDisguises(
  screen: Screen,
  view: string,
  columns: readonly string[],
  { catalog, dialect }: StatementContext,
): Screen {
  const all = substitutionsOf(catalog.disguised, dialect);
  const has = (name: string): boolean => columns.some((column) => column.toLowerCase() === name);
  if (all.length === 0 || !has('table_name') || !has('column_name')) return screen;
  const test = ({ table, stored }: Substitution): string =>
    `(TABLE_NAME = ${quoteText(table.name)} AND LOWER(COLUMN_NAME) = ${quoteText(stored.name)})`;
  const hidden = /^(statistics|key_column_usage)$/.test(view)
    ? []
    : all.filter((each) => each.hidden);
  return {
    condition: [screen.condition, ...hidden.map((each) => `${test(each)} IS NOT TRUE`)].join(
      ' AND ',
    ),
    substitute(column) {
      const [own, replacement] = [quoteName(column), replacements[column.toLowerCase()]];
      if (!replacement) return screen.substitute(column);
      return `CASE ${all.map((each) => `WHEN ${test(each)} THEN ${replacement(each, own)}`).join(' ')} ELSE ${own} END`;
    },
  };
}

function substitutionsFor(
  { object }: Show,
  { catalog, dialect }: StatementContext,
): Substitution[] {
  const name = object?.name.name.name.toLowerCase();
  return substitutionsOf(
    catalog.disguised.filter((table) => table.name.toLowerCase() === name),
    dialect,
  );
}

/** The LIKE or WHERE of SHOW COLUMNS and SHOW INDEX has to see the logical names. */
export function disguiseTokens(show: Show, context: StatementContext): Token[] {
  const all = substitutionsFor(show, context);
  const { object, database, like, where, subject } = show;
  if (all.length === 0 || !object || !/^(columns|index)$/.test(subject)) return [];
  const field = subject === 'columns' ? 'Field' : 'Column_name';
  const branches = all.map(
    ({ stored, name }) => `WHEN ${quoteText(stored.name)} THEN ${quoteText(name)}`,
  );
  const logical = ` (CASE LOWER(${field}) ${branches.join(' ')} ELSE ${field} END) `;
  if (like?.kind === 'literal') {
    const start = (database ?? object).stop;
    return [
      {
        start,
        stop: like.stop,
        render: (rendering) => ` WHERE ${logical} LIKE ${rendering.text(like)}`,
      },
    ];
  }
  return (where ? findAll(where, 'column') : [])
    .filter(({ name }) => name.name === field.toLowerCase())
    .map(({ start, stop }) => ({ start, stop, render: () => logical }));
}

/** For a row of SHOW. Gives nothing to leave it out. */
export function disguiseRow(
  show: Show,
  context: StatementContext,
): (cells: Cell[], columns: readonly ResultColumn[]) => Cell[] | undefined {
  const all = substitutionsFor(show, context);
  const find = (name = ''): Substitution | undefined =>
    all.find(({ stored }) => stored.name === name.toLowerCase());
  return (cells, columns) => {
    if (all.length === 0) return cells;
    if (show.subject === 'create table')
      return cells.with(
        1,
        editText(cells[1] ?? null, (text) => definitionOf(text, find)),
      );
    const found = find(
      cells[columns.findIndex(({ name }) => /^(Field|Column_name)$/.test(name))]?.toString(),
    );
    if (!found) return cells;
    if (found.hidden && show.subject === 'columns') return undefined;
    const edits: Readonly<Record<string, (own: string) => string>> = {
      Field: () => found.name,
      Column_name: () => found.name,
      Type: (own) => typeOf(found, own),
      Default: (own) => found.stored.disguise?.reveal(own) ?? own,
      ...(show.subject === 'columns' && { Collation: () => 'utf8mb4_bin' }),
    };
    return cells.map((cell, at) => editText(cell, edits[columns[at]?.name ?? ''] ?? String));
  };
}

const quoted = /[`"]([^`"]+)[`"]/g;

/** SHOW CREATE TABLE has a line for each column and key. */
function definitionOf(text: string, find: (name?: string) => Substitution | undefined): string {
  const rename = (own: string, name: string): string =>
    own.replace(name, () => find(name)?.name ?? name);
  const lines = text.split('\n').flatMap((line) => {
    const found = find(/^ {2}[`"]([^`"]+)[`"] /.exec(line)?.[1]);
    if (found?.hidden) return [];
    if (!found)
      return /^ {2}[A-Z ]*KEY /.test(line)
        ? line.replace(/\(.*/, (keys) => keys.replace(quoted, rename))
        : line;
    const reveal = (own: string, stored: string): string => {
      const value = found.stored.disguise?.reveal(stored);
      return value === undefined ? own : plainString(value);
    };
    return line
      .replace(new RegExp(quoted.source), rename)
      .replace(/ varchar\(\d+\)/, (own) => ` ${typeOf(found, own.trim())}`)
      .replace(
        ' CHARACTER SET ascii COLLATE ascii_bin',
        ' CHARACTER SET utf8mb4 COLLATE utf8mb4_bin',
      )
      .replace(/(?<= DEFAULT )'([^']*)'/, reveal);
  });
  return lines.join('\n').replace(/,(?=\n\))/, '');
}
