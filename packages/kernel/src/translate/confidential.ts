import type { Opaque, Statement } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundStatement, Catalog, Decorators, StatementContext } from '@shardloom/spi';
import { mentions, Refusal } from '@shardloom/spi';

// Code that runs on a server is never translated, so none may come near a confidential column.
// It is judged by its words: that may see a table which is not meant, but misses none that it names.

/** As `Decorators.confidential`, for all of a database's rules. */
export type Confidential = ReadonlyMap<string, readonly string[]>;

export function confidentialOf(decorators: readonly Decorators[]): Confidential {
  const all = new Map<string, readonly string[]>();
  for (const [table, columns] of decorators.flatMap(({ confidential }) => [
    ...(confidential ?? []),
  ]))
    all.set(table, [...(all.get(table) ?? []), ...columns]);
  return all;
}

const wayRound = 'Name the table in a query or write of your own.';

/** A star, or a trigger's row anywhere but where it is handed back. */
const wholeRow = /\.\*|(?<![\p{L}\p{N}_']|\breturn\s+)(new|old)(?![\p{L}\p{N}_']|["`]?\s*\.)/iu;

function comesNear(code: string, columns: readonly string[]): boolean {
  return columns.some((column) => mentions(code, column)) || wholeRow.test(code);
}

function tableIn(code: readonly string[], confidential: Confidential): string | undefined {
  return [...confidential.keys()].find((table) => code.some((text) => mentions(text, table)));
}

/** Refuses a statement whose views, triggers or routines would reach a confidential column. */
export function requireNoReach(
  { tables, calls }: BoundStatement,
  catalog: Catalog,
  confidential: Confidential,
): void {
  const refuse = (through: string, table: string): never => {
    throw new Refusal(`"${through}", whose code reaches the protected table "${table}"`, wayRound);
  };
  for (const name of new Set(calls.map((call) => call.name.name.name))) {
    const code = catalog.routine(name)?.code;
    const reached = code && tableIn(catalog.codeBehind(code), confidential);
    if (reached) refuse(name, reached);
  }
  for (const { table, written } of tables) {
    const own = table.code.filter(({ on }) => written || on === 'read').map(({ text }) => text);
    if (own.length === 0) continue;
    const behind = [...own.flatMap((text) => catalog.codeBehind(text)), table.query ?? ''];
    const triggered = table.code.flatMap(({ on, text }) =>
      written && on === 'write' ? catalog.codeBehind(text) : [],
    );
    // A view's text has its columns spelt out, but one that is written fills the others too.
    const spelt = table.query !== undefined && !written && isPlainView(own, catalog);
    for (const [name, columns] of confidential) {
      const itself = name === table.name.toLowerCase();
      if (!itself && !behind.some((text) => mentions(text, name))) continue;
      const near =
        behind.some((text) => comesNear(text, columns)) ||
        (itself && triggered.some((text) => mentions(text, name)));
      if ((!itself && !spelt) || near) refuse(table.name, name);
    }
  }
}

/** It reads tables alone, and no other view or routine. */
function isPlainView(code: readonly string[], catalog: Catalog): boolean {
  const isPlain = (word: string): boolean =>
    catalog.routine(word)?.code === undefined &&
    catalog.table(undefined, word, catalog.searchPath(undefined)).query === undefined;
  return code.flatMap((text) => text.match(/[\p{L}\p{N}_]+/gu) ?? []).every(isPlain);
}

/** Refuses a command that defines or runs code over a confidential table, or takes it from its rule. */
export function requireHarmless(
  ast: Statement,
  sql: string,
  { catalog, dialect }: StatementContext,
  confidential: Confidential,
): void {
  if (ast.kind === 'opaque' && dialect.semantics.classify(ast).access !== 'none') {
    const subject = triggerSubject(ast);
    const own = ast.words[subject]?.toLowerCase() ?? '';
    const words = ast.words.filter((_, at) => at !== subject);
    const spelled = [subject < 0 ? sql : '', ...words, ...ast.strings].join(' ');
    const code = catalog.codeBehind(spelled);
    // The words have lost their dots, so for rows only the text will do.
    const near = (columns: readonly string[]): boolean =>
      [sql, ...code.slice(1)].some((text) => comesNear(text, columns));
    const columns = confidential.get(own);
    const table = tableIn(code, confidential) ?? (columns && near(columns) ? own : undefined);
    if (table) throw new Refusal(`code that reaches the protected table "${table}"`, wayRound);
  }
  const [moved] = movedNames(ast).filter((name) => confidential.has(name.toLowerCase()));
  if (moved === undefined) return;
  throw new Refusal(
    `a change that takes rows to or from the protected table "${moved}" under another name`,
    'Make it on the data sources, and change the rule with it.',
  );
}

/** Which of its words names the table that a trigger is on, or -1 for any other statement. */
function triggerSubject({ words }: Opaque): number {
  const on = words.indexOf('on');
  const header = words.slice(0, on).join(' ');
  const isTrigger = /^(create (or replace )?(definer \S+ (@\S+ )?)?|drop )trigger /.test(header);
  if (on < 0 || !isTrigger) return -1;
  // A schema's name may come first.
  return words.length === on + 2 || /^(for|cascade|restrict)$/.test(words[on + 2] ?? '')
    ? on + 1
    : on + 2;
}

/** The tables that would get another name, or share their rows with another table. */
function movedNames(ast: Statement): string[] {
  const tables = findAll(ast, 'table').map(({ name }) => name.name.name);
  if (ast.kind === 'renameTables') return tables;
  if (ast.kind === 'createTable') return ast.parents.length > 0 ? tables : [];
  if (ast.kind !== 'alterTable') return [];
  return ast.actions.flatMap((action) => {
    if (action.type === 'renameTable') return [ast.table.name.name.name, action.to.name];
    const shares =
      action.type === 'other' &&
      /^(inherit|attach|detach|exchange|convert (table|partition))\b/.test(action.words.join(' '));
    return shares ? [...tables, ...action.words] : [];
  });
}

/** The hint DATA_SOURCE_NAME passes every rule by. */
export function requireNoBypass(sql: string, catalog: Catalog, confidential: Confidential): void {
  const logical = sql.replace(/[\p{L}\p{N}_]+/gu, (word) =>
    catalog.logicalName(word.toLowerCase()),
  );
  const table = tableIn(catalog.codeBehind(`${sql} ${logical}`), confidential);
  if (table === undefined) return;
  throw new Refusal(
    `a statement on the protected table "${table}" with the hint DATA_SOURCE_NAME`,
    'Leave the hint out, or connect to the data source.',
  );
}
