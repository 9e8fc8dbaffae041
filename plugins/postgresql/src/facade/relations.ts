import type { Node } from '@shardloom/ast';
import { findAll, walk } from '@shardloom/ast';
import type { StatementContext } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { quoteName } from '../dialect/syntax.ts';
import { disguised, hidingHelpers } from './disguises.ts';
import { insert, replace, type Edit } from './edits.ts';
import { conditionsOf, substituteFor } from './filters.ts';
import { hiddenLists } from './hidden.ts';
import { systemReferences, type Reference, type SystemRelation } from './references.ts';

/** Makes each system relation that a statement reads show one logical database. */
export function relationEdits(root: Node, context: StatementContext): Edit[] {
  const edits = systemReferences(root, context).flatMap((reference) => {
    const { node, parent, relation } = reference;
    const substituted = relation.columns.some(
      (column) =>
        substituteFor(relation, column, '', '') ?? disguised(relation, column, String, context),
    );
    if (parent.kind === 'copy') return copied(reference, parent, context);
    const own = substituted
      ? replaced(reference, root, context)
      : filteredInPlace(reference, context);
    return own.length > 0 && parent.kind === 'select' && parent.form === 'table'
      ? [replace({ start: parent.start, stop: node.start }, 'SELECT * FROM '), ...own]
      : own;
  });
  if (edits.length === 0 || (root.kind === 'copy' && root.subject.kind === 'table')) return edits;
  return [...listsAhead(root, hiddenLists(context.catalog)), ...edits];
}

/**
 * The relation stays where it is, beside a row with no columns that exists only if its own is to be
 * shown. A subquery in its place would lose system columns, the row's type and the primary key.
 */
function filteredInPlace(
  { node, parent, relation }: Reference,
  { catalog }: StatementContext,
): Edit[] {
  const owner = quoteName(node.alias?.name.name ?? relation.name);
  const column = (name: string): string =>
    `${owner}.${quoteName(node.alias?.columns[relation.columns.indexOf(name)]?.name ?? name)}`;
  const condition = conditionsOf(relation, column, catalog).join(' AND ');
  if (condition === '') return [];
  const filter = `shardloom_filter_${node.start}`;
  // A join hides system columns from unqualified names, so none is made where a list will do.
  return parent.kind === 'join' || parent.kind === 'merge'
    ? [insert(node.start, '('), insert(node.stop, ` JOIN (SELECT) ${filter} ON ${condition}) `)]
    : [insert(node.stop, `, LATERAL (SELECT WHERE ${condition}) ${filter} `)];
}

function replaced({ node, relation }: Reference, root: Node, context: StatementContext): Edit[] {
  const columns = [...relation.columns, ...systemColumnsUsed(relation, root)];
  const query = `(${filteredQuery(relation, columns, context)})`;
  const { start, stop, alias } = node;
  if (alias) return [replace({ start, stop: alias.start }, `${query} `)];
  // A subquery has no schema to be qualified by.
  const qualified = [...findAll(root, 'column'), ...findAll(root, 'star')].flatMap(
    ({ qualifiers }) => {
      const [schema, table] = qualifiers.slice(-2);
      return schema?.name === relation.schema && table?.name === relation.name
        ? [replace({ start: schema.start, stop: table.start }, '')]
        : [];
    },
  );
  return [replace({ start, stop }, `${query} AS ${quoteName(relation.name)} `), ...qualified];
}

/** Of the relations that are replaced only these are tables, and so have any. */
function systemColumnsUsed(relation: SystemRelation, root: Node): string[] {
  if (!/^pg_(database|attribute)$/.test(relation.name)) return [];
  const names = findAll(root, 'column').map(({ name }) => name.name);
  const used = [...new Set(names)].filter((name) => /^(tableoid|ctid|[xc]m(in|ax))$/.test(name));
  if (used.length === 0 || findAll(root, 'star').length === 0) return used;
  throw new Refusal(
    `a query of ${relation.name} with both * and a system column`,
    'List the columns.',
  );
}

function copied(
  { node, relation }: Reference,
  copy: Extract<Node, { kind: 'copy' }>,
  context: StatementContext,
): Edit[] {
  const listed = copy.columns.map(({ name }) => name);
  const query = filteredQuery(relation, listed.length > 0 ? listed : relation.columns, context);
  const subject = `(WITH ${hiddenLists(context.catalog)} ${query})`;
  const last = copy.columns.at(-1);
  // The parenthesis that closed the list of columns closes the query instead.
  return [
    last
      ? replace({ start: node.start, stop: last.stop }, subject.slice(0, -1))
      : replace(node, subject),
  ];
}

function filteredQuery(
  relation: SystemRelation,
  columns: readonly string[],
  context: StatementContext,
): string {
  const { catalog, database } = context;
  const column = (name: string): string => `${quoteName(relation.name)}.${quoteName(name)}`;
  const items = columns.map(
    (name) =>
      `${substituteFor(relation, name, column(name), database) ?? disguised(relation, name, column, context) ?? column(name)} AS ${quoteName(name)}`,
  );
  const condition =
    [...conditionsOf(relation, column, catalog), ...hidingHelpers(relation, column, context)].join(
      ' AND ',
    ) || 'true';
  return `SELECT ${items.join(', ')} FROM ${relation.schema}.${quoteName(relation.name)} WHERE ${condition}`;
}

/** Puts common tables first in the outermost query or write, where all of it can see them. */
function listsAhead(root: Node, lists: string): Edit[] {
  const edits: Edit[] = [];
  walk(root, (node) => {
    if (edits.length > 0) return false;
    if (!('with' in node)) return true;
    // Parentheses around a query do not give it room for a second WITH.
    let inner = node;
    while (!inner.with && inner.kind === 'query' && inner.body.kind === 'query') inner = inner.body;
    const first = inner.with?.tables[0];
    edits.push(first ? insert(first.start, ` ${lists}, `) : insert(node.start, ` WITH ${lists} `));
    return false;
  });
  return edits;
}
