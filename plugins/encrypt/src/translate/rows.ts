import type { DerivedTable, Expression, Query, Select, Span, TypeName } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { required, SqlError } from '@shardloom/spi';
import type { Encrypted } from '../column.ts';
import { arrayOf, plaintextsOf, sealed } from './plaintext.ts';
import { list, type Rewriting, type Write } from './rewriting.ts';
import { storedColumns, storedValues, withoutCast } from './values.ts';

// The cipher column takes the logical one's place, and the others follow at the end of each list.

/** For each column that an INSERT fills. */
export type Secrets = readonly (Encrypted | undefined)[];

export function append(rewriting: Rewriting, position: number, writes: readonly Write[]): void {
  if (writes.length > 0) rewriting.insert(position, (context) => `, ${list(writes)(context)}`);
}

/** The server is not asked, since a value that is out of place would reach it in the clear. */
export function mismatch({ start }: Span): SqlError {
  const message = 'the INSERT does not have one value for each of its columns';
  return new SqlError({ code: '42601', message, offset: start, extra: { errno: '1136' } });
}

export function rewriteRow(
  rewriting: Rewriting,
  elements: readonly Expression[],
  end: number,
  secrets: Secrets,
  writesOf = storedValues,
): void {
  if (elements.length !== secrets.length || elements.some(({ kind }) => kind === 'star'))
    throw mismatch({ start: end, stop: end });
  const helpers = elements.flatMap((element, at) => {
    const secret = secrets[at];
    const [cipher, ...others] = secret ? writesOf(rewriting, element, secret) : [];
    if (cipher) rewriting.replace(element, cipher);
    return others;
  });
  append(rewriting, end, helpers);
}

/** Libraries send a batch as a query of its values. Says whether this is one, and was rewritten. */
export function rewriteBatch(rewriting: Rewriting, source: Query, secrets: Secrets): boolean {
  const { body: select, orderBy } = source;
  if (select.kind !== 'select' || select.distinct || select.groupBy.length > 0) return false;
  const [from, more] = select.from;
  if (more || orderBy.some(({ expression }) => expression.kind !== 'column')) return false;
  if (from?.kind === 'derived') return rewriteValues(rewriting, source, select, from, secrets);

  // SELECT * FROM unnest(..), with an array for each column.
  const [call] = from?.kind === 'functionTable' ? from.calls : [];
  const [item, another] = select.items;
  if (call?.kind !== 'call' || call.name.name.name !== 'unnest' || call.stop !== source.stop)
    return false;
  if (item?.expression.kind !== 'star' || another) return false;
  rewriteRow(rewriting, call.args, call.stop - 1, secrets, storedArrays);
  return true;
}

function storedArrays(rewriting: Rewriting, expression: Expression, secret: Encrypted): Write[] {
  const isText = (type: TypeName): boolean =>
    type.modifiers.length === 0 && rewriting.dialect.text.isPlain({ ...type, arrayDimensions: 0 });
  const array =
    expression.kind === 'cast' && isText(expression.type) ? expression.operand : expression;
  if (array.kind === 'array') {
    const rows = array.elements.map((element) => storedValues(rewriting, element, secret));
    return storedColumns(rewriting, secret).map(
      (_, at) => (context) => arrayOf(rows.map((row) => required(row[at], 'a value')(context))),
    );
  }
  const texts = plaintextsOf(rewriting, expression, secret);
  return storedColumns(rewriting, secret).map((_, at) => (context) => {
    const part = secret.parts[at];
    if (at === 0 && texts.isUnbound(context.values)) return texts.draft(context);
    if (!part || texts.isUnbound(context.values)) return arrayOf(undefined);
    return arrayOf(
      texts.read(context.values)?.map((text) => sealed(rewriting, secret, part, text)),
    );
  });
}

/** `SELECT a, b FROM (VALUES ..) v (a, b, n) ORDER BY n`, where nothing else reads what is encrypted. */
function rewriteValues(
  rewriting: Rewriting,
  source: Query,
  { items }: Select,
  { query, alias }: DerivedTable,
  secrets: Secrets,
): boolean {
  const { body } = query;
  if (body.kind !== 'values' || query.orderBy.length > 0 || !alias) return false;
  // MySQL's ON DUPLICATE KEY UPDATE can read the source's columns too.
  const insert = rewriting.lineage.parentOf(source);
  const upsert = insert?.kind === 'insert' && insert.onConflict ? [insert.onConflict] : [];
  const mentions = [source, ...upsert]
    .flatMap((node) => findAll(node, 'column'))
    .filter(({ qualifiers }) => (qualifiers.at(-1) ?? alias.name).name === alias.name.name)
    .map(({ name }) => name.name);
  const readsRows = mentions.includes(alias.name.name) || findAll(source, 'star').length > 0;
  if (readsRows || items.length !== secrets.length) return false;
  const taken = items.flatMap(({ expression, alias: renamed }, at) => {
    const secret = secrets[at];
    if (!secret) return [];
    const column = withoutCast(rewriting, expression, secret);
    const name = column.kind === 'column' && !renamed ? column.name.name : undefined;
    const alone = mentions.filter((each) => each === name).length === 1;
    const place = alone ? alias.columns.findIndex((each) => each.name === name) : -1;
    return { expression, column, secret, place };
  });
  if (taken.some(({ place }) => place < 0)) return false;

  const byPlace = alias.columns.map((_, at) => taken.find(({ place }) => place === at)?.secret);
  const helpersOf = (all: Secrets): Write[] =>
    all.flatMap((secret) =>
      secret
        ? storedColumns(rewriting, secret)
            .slice(1)
            .map((name) => () => name)
        : [],
    );
  for (const { elements, stop } of body.rows) rewriteRow(rewriting, elements, stop - 1, byPlace);
  for (const { expression, column } of taken)
    rewriting.replace(expression, (context) => context.typed(column));
  append(rewriting, required(alias.columns.at(-1), 'a column').stop, helpersOf(byPlace));
  append(rewriting, required(items.at(-1), 'an item').stop, helpersOf(secrets));
  return true;
}
