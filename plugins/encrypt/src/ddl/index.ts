import type {
  AlterTable,
  CreateIndex,
  CreateTable,
  Identifier,
  Opaque,
  Span,
  Statement,
} from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { StatementContext, Translation } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { restater } from '../restate.ts';
import { storedNames, type Rules } from '../rule.ts';
import { requireFilled, rewriteAction } from './alter.ts';
import { storedDefinitions } from './definition.ts';
import { keyPart, nameOf, refuse, replace, ruleFor, type Editing } from './editing.ts';

type Ddl = CreateTable | AlterTable | CreateIndex;

/** Strings and comments, or else a name. */
const pieces = /'(?:[^'\\]|\\.)*'|\/\*.*?\*\/|--[^\n]*|"([^"]+)"|`([^`]+)`|([\p{L}\p{N}_$]+)/gsu;

export function translateDdl(
  statement: Statement,
  sql: string,
  context: StatementContext,
  rules: Rules,
): Translation | undefined {
  if (statement.kind === 'opaque') return translateComment(statement, sql, context, rules);
  if (
    statement.kind !== 'createTable' &&
    statement.kind !== 'alterTable' &&
    statement.kind !== 'createIndex'
  )
    return undefined;
  requireOwnDefinition(statement, rules);
  const { qualifiers, name } = statement.table.name;
  const own = rules.get(name.name.toLowerCase());
  if (!own) return undefined;
  const table = context.catalog.table(qualifiers.at(-1)?.name, name.name, context.searchPath);
  const editing: Editing = { ...context, sql, table, rules: own, tokens: [] };

  if (statement.kind === 'createTable') rewriteElements(editing, statement.elements);
  for (const action of statement.kind === 'alterTable' ? statement.actions : []) {
    if (action.type.startsWith('add'))
      for (const column of findAll(action, 'columnDefinition')) requireFilled(editing, column);
    if (action.type === 'addElements') rewriteElements(editing, action.elements);
    else rewriteAction(editing, action);
  }
  for (const key of keysOf(statement)) {
    const rule = ruleFor(editing, key);
    if (rule && !isEdited(editing, key))
      replace(editing, key, nameOf(editing, keyPart(editing, rule).name, key, rule));
  }
  for (const { test, operand } of findAll(statement, 'is')) {
    if (test !== 'null' || operand.kind !== 'column' || isEdited(editing, operand)) continue;
    const rule = ruleFor(editing, operand.name);
    if (rule)
      replace(editing, operand.name, nameOf(editing, rule.parts[0].name, operand.name, rule));
  }
  rewriteTheRest(editing, statement);
  return { tokens: editing.tokens, restate: restater(own) };
}

/** COMMENT ON COLUMN goes to the cipher column, which the catalog shows in the logical one's place. */
function translateComment(
  { words }: Opaque,
  sql: string,
  context: StatementContext,
  rules: Rules,
): Translation | undefined {
  if (words.slice(0, 3).join(' ') !== 'comment on column') return undefined;
  const end = words.lastIndexOf('is');
  const [name = '', table = '', schema] = words.slice(3, end).reverse();
  const editing: Editing = {
    ...context,
    sql,
    table: context.catalog.table(schema, table, context.searchPath),
    rules: rules.get(table.toLowerCase()) ?? [],
    tokens: [],
  };
  const rule = ruleFor(editing, { name });
  const typed = [...sql.matchAll(pieces)].filter((match) => wordOf(match) !== undefined)[end - 1];
  if (!rule || !typed) return undefined;
  const span = { start: typed.index, stop: typed.index + typed[0].length };
  replace(editing, span, nameOf(editing, rule.parts[0].name, { name }, rule));
  return { tokens: editing.tokens, restate: restater(editing.rules) };
}

function wordOf([, quoted, ticked, bare]: RegExpExecArray): string | undefined {
  return (quoted ?? ticked ?? bare)?.toLowerCase();
}

/** A copy of a definition, or a reference to a column, would go by the stored columns. */
function requireOwnDefinition(statement: Ddl, rules: Rules): void {
  const firstOf = ({ name }: { readonly name: Identifier }): ReturnType<Rules['get']> =>
    rules.get(name.name.toLowerCase());
  const likes = findAll(statement, 'likeTable').map(({ table }) => table.name);
  const derived =
    likes.length > 0 || (statement.kind === 'createTable' && statement.query !== undefined);
  const [copied] = (derived ? [statement.table.name, ...likes] : []).flatMap(
    (name) => firstOf(name) ?? [],
  );
  if (copied) refuse('LIKE or AS in the definition of a table with', copied, 'List its columns.');
  for (const { type, columns, references } of findAll(statement, 'constraint')) {
    if (type !== 'foreignKey' || !references) continue;
    const among = (
      table: { readonly name: Identifier },
      names: readonly Identifier[],
    ): ReturnType<Rules['get']> =>
      firstOf(table)?.filter(({ column }) =>
        names.some(({ name }) => name.toLowerCase() === column.toLowerCase()),
      );
    const [rule] = [
      ...(among(statement.table.name, columns) ?? []),
      ...(among(references.table.name, references.columns) ?? []),
    ];
    if (rule) refuse('a foreign key on', rule, 'Use another key.');
  }
}

/** The others go last, so that each logical column keeps its position. */
function rewriteElements(editing: Editing, elements: CreateTable['elements']): void {
  const columns = elements.filter((element) => element.kind === 'columnDefinition');
  const primary = elements
    .flatMap((element) => findAll(element, 'constraint'))
    .flatMap(({ type, columns: key }) =>
      type === 'primaryKey' ? key.map(({ name }) => name) : [],
    );
  const helpers = columns.flatMap((column) => {
    const rule = ruleFor(editing, column.name);
    const [cipher, ...others] = rule
      ? storedDefinitions(editing, column, rule, primary.includes(column.name.name))
      : [];
    if (cipher !== undefined) replace(editing, column, cipher);
    return others;
  });
  if (helpers.length === 0) return;
  const { stop } = required(columns.at(-1), 'a column');
  replace(editing, { start: stop, stop }, `, ${helpers.join(', ')}`);
}

function keysOf(statement: Ddl): Identifier[] {
  if (statement.kind === 'createIndex')
    return statement.keys.flatMap((key) => (key.kind === 'column' ? key.name : []));
  return findAll(statement, 'constraint').flatMap(({ type, columns }) =>
    /^(primaryKey|unique|index)$/.test(type) ? columns : [],
  );
}

function isEdited({ tokens }: Editing, span: Span): boolean {
  return tokens.some((token) => covers(token, span));
}

function covers(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.stop <= outer.stop;
}

/** The tree does not have every name, so any other mention of an encrypted column is found by its word. */
function rewriteTheRest(editing: Editing, statement: Ddl): void {
  const { sql, rules, dialect } = editing;
  const quoted = (name: string): string => dialect.syntax.identifier(name, true);
  const otherNames = [
    ...findAll(statement, 'table'),
    ...findAll(statement, 'type'),
    ...findAll(statement, 'constraint').flatMap(({ name, keyName, references }) => [
      name,
      keyName,
      ...(references?.columns ?? []),
    ]),
    ...findAll(statement, 'alterAction').flatMap((action) =>
      action.type.endsWith('Constraint') && 'name' in action
        ? [action.name, 'to' in action ? action.to : undefined]
        : [],
    ),
    statement.kind === 'createIndex' ? statement.name : undefined,
  ].filter((span) => span !== undefined);

  const plainIndexes = [
    ...findAll(statement, 'constraint').filter(({ type }) => type === 'index'),
    ...(statement.kind === 'createIndex' && !statement.unique ? [statement] : []),
  ];

  for (const match of sql.matchAll(pieces)) {
    const [word, start] = [wordOf(match), match.index];
    const span = { start, stop: start + match[0].length };
    const rule = rules.find((each) =>
      [each.column, ...storedNames(each)].some((name) => name.toLowerCase() === word),
    );
    if (!rule || isEdited(editing, span) || otherNames.some((other) => covers(other, span)))
      continue;
    const before = sql.slice(0, start);
    const isLogical = word === rule.column.toLowerCase();
    const [prefix] = /^\s*\(\s*\d+\s*\)/.exec(sql.slice(span.stop)) ?? [];
    if (isLogical && /\bAFTER\s+$/i.test(before.slice(-20)))
      replace(editing, span, quoted(rule.parts[0].name));
    else if (isLogical && prefix && plainIndexes.some((index) => covers(index, span))) {
      // A digest is short enough to be taken whole, and may be shorter than the prefix.
      const { name, encryptor } = keyPart(editing, rule);
      const stop = span.stop + (encryptor.size === undefined ? 0 : prefix.length);
      replace(editing, { start, stop }, quoted(name));
    }
    // A column that is left from older releases of ShardingSphere may go.
    else if (
      word !== rule.plain?.toLowerCase() ||
      !/\bDROP\s+(COLUMN\s+)?$/i.test(before.slice(-20))
    )
      refuse(
        'a definition that names a stored column of, or has an expression or prefix of,',
        rule,
        'Name the logical column, and only as a whole key.',
      );
  }
}
