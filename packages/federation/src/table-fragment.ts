import type { FromItem, Span } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Block, BoundColumn, BoundTable, Source, TextRow } from '@shardloom/spi';
import { isGrouped, Refusal } from '@shardloom/spi';
import { conjunctsOf } from './facts.ts';
import { pushed, type Spell } from './filters.ts';
import { whereOf, type Surroundings } from './flow.ts';
import { carrierOf, inletsOf, isPinpointed, lockClause } from './fragment.ts';
import type { Fragment, FragmentColumn } from './fragment.ts';
import { lookupOf } from './correlation.ts';
import { isStarred, neededColumns, wholeRowsOf } from './needed.ts';
import { nameOf, type Survey } from './survey.ts';
import { alwaysTrue, contains, replace, type Edit, type Writer } from './text.ts';
import { topOf } from './top.ts';

export interface TablePlace extends Surroundings {
  readonly block: Block;
}

/** A table with the conditions that its shards can apply. */
export interface Filtered {
  readonly from: string;
  readonly where: readonly string[];
  /** The statement's own conditions that these make needless. */
  readonly applied: readonly Span[];
  readonly spell: Spell;
}

export async function filterTable(
  survey: Survey,
  table: BoundTable,
  { facts }: TablePlace,
): Promise<Filtered> {
  const { node } = table;
  const alias = `${survey.prefix}t${table.id}`;
  const stop = node.indexes ? node.name.stop : (node.alias?.start ?? node.stop);
  const from = `${survey.write({ start: node.start, stop }).trim()} AS ${alias}`;
  const spell: Spell = ({ base }) =>
    base?.table === table ? `${alias}.${survey.quote(base.column.name)}` : undefined;

  const where: string[] = [];
  const applied: Span[] = [];
  for (const fact of facts) {
    if (fact.kind !== 'filter') continue;
    const mayNest = survey.staged.has(table) && !fact.inherited && !fact.optional;
    let found = pushed(survey, fact, spell, mayNest);
    const nests = mayNest && findAll(fact.expression, 'query').length > 0;
    if (found && nests && !(await survey.host.spreads(`SELECT 1 FROM ${from} WHERE ${found.sql}`)))
      found = pushed(survey, fact, spell, false);
    if (found) where.push(found.sql);
    if (found?.whole) applied.push(fact.expression);
  }
  return { from, where, applied, spell };
}

/** The rows of one table, in the columns that the rest of the statement uses. */
export function tableFragment(
  survey: Survey,
  table: BoundTable,
  place: TablePlace,
  { from, where, applied, spell }: Filtered,
  gone: readonly Span[],
): Fragment & { readonly needed: readonly BoundColumn[] } {
  const { block, facts, locks } = place;
  requireStageable(table);
  const needed = neededColumns(survey, table, block, gone);
  if (needed.some(({ base }) => base?.column.invisible) && isStarred(survey, table, block)) {
    throw new Refusal(
      `both * and an invisible column of "${table.table.name}" across shards`,
      'List the columns.',
    );
  }
  const columns = needed.map((column) => fragmentColumn(survey, column, spell));
  const top = drivesRows(survey, table, block, applied) ? topOf(survey, block, spell) : undefined;
  const lock = lockClause(survey, locks, false);

  function stage(rows: readonly TextRow[]): Edit[] {
    const staged = columns.map(({ carrier }, at) => ({ name: needed[at]?.name ?? '', carrier }));
    const text = (write: Writer): string =>
      `${survey.staging.table(staged, rows, lookupOf(survey, needed, block, facts, write))} AS ${survey.quote(nameOf(table))} `;
    return [
      replace(table.node, text),
      ...applied.map((span) => replace(span, ` ${alwaysTrue} `)),
      ...renamings(survey, table, block),
    ];
  }
  return {
    from,
    where,
    tail: (top?.sql ?? '') + lock,
    columns,
    needed,
    // The first rows by some order are not the first of those that match something else.
    inlets: top ? [] : inletsOf(survey, facts, spell),
    table: top ? undefined : table,
    few: top !== undefined || (where.length > 0 && isPinpointed(table)),
    locks: lock !== '',
    stage,
  };
}

export function fragmentColumn(survey: Survey, column: BoundColumn, spell: Spell): FragmentColumn {
  const [sql, carrier] = [spell(column), carrierOf(survey, column)];
  if (sql !== undefined && carrier) return { sql, carrier, base: column };
  throw new Refusal(
    `a query across shards that needs "${column.name}", since a ${column.base?.column.type.name ?? ''} would not move between servers unchanged`,
    'Leave the column out, or restrict the statement to one shard.',
  );
}

function requireStageable({ table, node }: BoundTable): void {
  if (node.sample)
    throw new Refusal(`TABLESAMPLE with "${table.name}"`, 'Filter with WHERE random() < fraction.');
  if (table.known) return;
  throw new Refusal(
    `a statement that would have to move the rows of "${table.name}", whose columns it does not know`,
    'Select them first, and give them as values.',
  );
}

/** Whether each row that passes the table's own conditions gives the block at least one. */
function drivesRows(
  survey: Survey,
  table: BoundTable,
  block: Block,
  applied: readonly Span[],
): boolean {
  const isPreserved = (source: Source | undefined): boolean =>
    source?.kind === 'join' && (source.type === 'left' || source.type === 'right')
      ? isPreserved(source[source.type])
      : source?.kind === 'table' && source.table === table;
  const { select, from } = block;
  return (
    select !== undefined &&
    !select.distinct &&
    !select.having &&
    !isGrouped(survey, block) &&
    from.length === 1 &&
    isPreserved(from[0]) &&
    conjunctsOf(whereOf(block)).every((conjunct) => applied.includes(conjunct))
  );
}

/** What else has to change once a table is a subquery. */
function renamings(survey: Survey, table: BoundTable, block: Block): Edit[] {
  const { staging, quote } = survey;
  const { node, select } = block;
  const withSchemas = [...findAll(node, 'column'), ...findAll(node, 'star')].flatMap(
    ({ qualifiers }) => {
      const [first, owner] = [qualifiers[0], qualifiers.at(-1)];
      const ours = first && owner && first !== owner && table.mentions.includes(owner);
      return ours ? replace({ start: first.start, stop: owner.start }, '') : [];
    },
  );
  const type = `${quote(table.table.schema)}.${quote(table.table.name)}`;
  const isShadowed = (reference: Span): boolean =>
    survey.blocks.some(
      (other) =>
        other !== block &&
        contains(block.node, other.node) &&
        contains(other.node, reference) &&
        (other.select?.from ?? []).some((item) => namesIn(item).includes(nameOf(table))),
    );
  const rows = wholeRowsOf(survey, table, block).flatMap((reference) => {
    const typed = isShadowed(reference)
      ? undefined
      : staging.wholeRow?.(survey.write(reference), type);
    return typed === undefined ? [] : replace(reference, typed);
  });
  const keyword =
    select?.form === 'table' ? select.items.map((item) => replace(item, 'SELECT * FROM ')) : [];
  return [...withSchemas, ...rows, ...keyword];
}

function namesIn(item: FromItem): (string | undefined)[] {
  if (item.kind === 'join' && !item.alias) return [...namesIn(item.left), ...namesIn(item.right)];
  return [(item.alias ?? (item.kind === 'table' ? item.name : undefined))?.name.name];
}
