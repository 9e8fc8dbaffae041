import type { Span } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Block, BoundColumn, BoundTable } from '@shardloom/spi';
import { assignmentsOf, required } from '@shardloom/spi';
import { blockFragment } from './block-fragment.ts';
import { listDependents } from './dependents.ts';
import { flowOf } from './flow.ts';
import { inletsOf, isPinpointed, lockClause, type Fragment } from './fragment.ts';
import { nameOf, type Survey } from './survey.ts';
import { filterTable, fragmentColumn, tableFragment } from './table-fragment.ts';
import type { Filtered, TablePlace } from './table-fragment.ts';
import { contains, type Edit } from './text.ts';

export interface Division {
  readonly fragments: readonly Fragment[];
  /** Changes to the statement that belong to no one fragment. */
  readonly edits: readonly Edit[];
}

/** Divides a statement into the largest pieces that the shards can run, from the outside in. */
export async function divide(survey: Survey): Promise<Division> {
  const flow = flowOf(survey);
  const fragments: Fragment[] = [];
  const gone: Span[] = [];
  const isGone = (span: Span): boolean => gone.some((it) => contains(it, span));
  const tables: { table: BoundTable; place: TablePlace; filtered: Filtered }[] = [];

  for (const block of survey.blocks) {
    if (isGone(block.node)) continue;
    const whole = await blockFragment(
      survey,
      block,
      required(flow.blocks.get(block), "a block's surroundings"),
    );
    if (whole) {
      fragments.push(whole);
      gone.push(...whole.covers);
    }
    for (const [table, place] of flow.tables) {
      if (place.block !== block || whole) continue;
      const filtered = await filterTable(survey, table, place);
      tables.push({ table, place, filtered });
      if (survey.staged.has(table)) gone.push(...filtered.applied);
    }
  }

  const names = new Map<Block, Map<BoundColumn, string>>();
  const staying = tables.filter(({ table }) => !survey.staged.has(table));
  for (const { table, place, filtered } of tables.filter((it) => !staying.includes(it))) {
    const fragment = tableFragment(survey, table, place, filtered, gone);
    fragments.push(fragment);
    const own = names.get(place.block) ?? new Map<BoundColumn, string>();
    for (const column of fragment.needed)
      own.set(column, `${survey.quote(nameOf(table))}.${survey.quote(column.name)}`);
    names.set(place.block, own);
  }

  const linked = [...flow.tables.values(), ...flow.blocks.values()].flatMap(({ facts }) =>
    inletsOf(survey, facts, () => '').map(({ source }) => source),
  );
  for (const { table, place, filtered } of staying) {
    const columns = table.columns.filter(
      (column) => linked.includes(column) && isSteady(survey, table, column),
    );
    if (columns.length > 0) fragments.push(keyFragment(survey, table, place, filtered, columns));
  }
  return {
    fragments,
    edits: [...names].flatMap(([block, staged]) => listDependents(survey, block, staged)),
  };
}

/** The statement sees only the values that the column has now. */
function isSteady({ statement }: Survey, table: BoundTable, { base }: BoundColumn): boolean {
  if (!table.written) return !table.node.sample && table.table.query === undefined;
  const { node } = statement.root;
  if (table !== statement.target || !['update', 'delete', 'joinedWrite'].includes(node.kind))
    return false;
  const assigned = assignmentsOf(node).flatMap(({ targets }) =>
    targets.map(({ column }) => column.name),
  );
  const looksAfterwards =
    'returning' in node && node.returning.some((it) => findAll(it, 'query').length > 0);
  return !looksAfterwards && !base?.column.computed && !assigned.includes(base?.column.name ?? '');
}

function keyFragment(
  survey: Survey,
  table: BoundTable,
  { facts, locks }: TablePlace,
  { from, where, spell }: Filtered,
  columns: readonly BoundColumn[],
): Fragment {
  // A row that changed before the write would be matched against the wrong keys.
  const lock = table.written ? ' FOR UPDATE' : lockClause(survey, locks, false);
  return {
    from,
    where,
    tail: lock,
    columns: columns.map((column) => fragmentColumn(survey, column, spell)),
    inlets: inletsOf(survey, facts, spell),
    table,
    few: where.length > 0 && isPinpointed(table),
    locks: lock !== '',
    stage: undefined,
  };
}
