import type { ColumnRef, FromItem, Node, Select, Star } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Block, BoundColumn, Output } from '@shardloom/spi';
import { ownColumns, sourcesOf } from '@shardloom/spi';
import { ignoresOutputs } from './needed.ts';
import { starColumn, starsOf } from './outputs.ts';
import type { Survey } from './survey.ts';

/** How the clauses that follow FROM and WHERE use the columns that those bring in. */
export interface Uses {
  readonly references: ReadonlyMap<ColumnRef, BoundColumn>;
  readonly stars: ReadonlyMap<Star, readonly Output[]>;
  /** Each column as the block itself would write it. */
  readonly spellings: ReadonlyMap<BoundColumn, string>;
}

export function laterClauses({ query }: Block, select: Select): Node[] {
  const { items, distinctOn, groupBy, having, windows } = select;
  const named = windows.map(({ window }) => window);
  return [
    ...items,
    ...distinctOn,
    ...groupBy,
    ...(having ? [having] : []),
    ...named,
    ...(query?.orderBy ?? []),
  ];
}

/** Unset unless every use is certain, since each is about to be given another name. */
export function usesOf(survey: Survey, block: Block, select: Select): Uses | undefined {
  const { statement, owners, outputNames, quote } = survey;
  const spellings = spellingsOf(survey, block, select);
  const stars = ignoresOutputs(survey, block) ? new Map<Star, Output[]>() : starsOf(block);
  if (!spellings || !stars) return undefined;
  const clauses = laterClauses(block, select);
  const ownNames = new Set(ownColumns(block).map(({ name }) => name));
  const aliases = new Map(
    select.items.flatMap((it) => (it.alias ? [[it.alias.name, it.expression]] : [])),
  );
  const isListed = (star: Star): boolean =>
    select.items.some(({ expression }) => expression === star);
  if (
    clauses
      .flatMap((it) => findAll(it, 'star'))
      .some((it) => it.qualifiers.length > 0 && !isListed(it))
  )
    return undefined;

  const references = new Map<ColumnRef, BoundColumn>();
  for (const reference of clauses.flatMap((it) => findAll(it, 'column'))) {
    if (outputNames.has(reference)) continue;
    const { name } = reference.name;
    const column = statement.column(reference);
    const aliased = reference.qualifiers.length === 0 ? aliases.get(name) : undefined;
    const afterItems = reference.start > (select.items.at(-1)?.stop ?? 0);
    const isRival =
      aliased !== undefined &&
      ownNames.has(name) &&
      (aliased.kind !== 'column' || aliased.name.name !== name);
    if (isRival && afterItems && survey.dialect.semantics.names.aliasesInHaving) return undefined;
    if (column && owners.get(column) === block) references.set(reference, column);
    else if (!(column && owners.has(column)) && !(aliased && afterItems)) return undefined;
  }
  for (const output of [...stars.values()].flat()) {
    if (!output.column || owners.get(output.column) !== block) return undefined;
    if (!spellings.has(output.column) && starColumn(survey, output) === quote(output.name))
      return undefined;
  }
  return { references, stars, spellings };
}

function spellingsOf(
  { quote }: Survey,
  block: Block,
  { from }: Select,
): Map<BoundColumn, string> | undefined {
  const flatten = (item: FromItem): FromItem[] =>
    item.kind === 'join' ? [item, ...flatten(item.left), ...flatten(item.right)] : [item];
  const items = from.flatMap(flatten);
  const spellings = new Map<BoundColumn, string>();
  for (const [at, source] of sourcesOf(block).entries()) {
    const item = items[at];
    if (source.kind === 'other' || (source.kind === 'join' && item?.alias)) return undefined;
    if (source.kind === 'join') continue;
    const called = item?.alias ?? (item?.kind === 'table' ? item.name : undefined);
    const columns = source.kind === 'table' ? source.table.columns : source.columns;
    if (!called || new Set(columns.map(({ name }) => name)).size < columns.length) return undefined;
    if (
      source.kind === 'derived' &&
      (!source.block.outputs || columns.some(({ name }) => name === ''))
    )
      return undefined;
    for (const column of columns)
      spellings.set(column, `${quote(called.name.name)}.${quote(column.name)}`);
  }
  return spellings;
}
