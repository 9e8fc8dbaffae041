import type { Expression, FromItem, Locking, Node } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Block, BoundColumn, BoundTable, Source } from '@shardloom/spi';
import { columnOf, isGrouped, resultCalls } from '@shardloom/spi';
import { conjunctsOf, factsOf, linksOf, type Fact, type Link } from './facts.ts';
import { baseOf, type Survey } from './survey.ts';

/** What reaches a table or a block from the statement around it. */
export interface Surroundings {
  readonly facts: readonly Fact[];
  readonly locks: readonly Locking[];
}

export interface Flow {
  readonly tables: ReadonlyMap<BoundTable, Surroundings & { readonly block: Block }>;
  readonly blocks: ReadonlyMap<Block, Surroundings>;
}

const nothing: Surroundings = { facts: [], locks: [] };

/** Carries conditions and locking clauses inwards, as far as outer joins and subqueries allow. */
export function flowOf(survey: Survey): Flow {
  const tables = new Map<BoundTable, Surroundings & { block: Block }>();
  const blocks = new Map<Block, Surroundings>();

  function visitBlock(block: Block): void {
    const around = blocks.get(block) ?? nothing;
    blocks.set(block, around);
    const where = whereOf(block);
    const facts = [...around.facts, ...factsOf(survey, where)];
    for (const conjunct of conjunctsOf(where)) facts.push(...semiJoin(block, conjunct));
    const items = fromItemsOf(block);
    block.from.forEach((source, at) => visitSource(block, source, items[at], facts));
    for (const subquery of block.subqueries) visitBlock(subquery);
    // A common table hears of its use first, and only later ones can use it.
    for (const part of block.parts.toReversed()) visitBlock(part);
  }

  function visitSource(
    block: Block,
    source: Source,
    item: FromItem | undefined,
    facts: readonly Fact[],
  ): void {
    const called = item?.alias?.name.name ?? (item?.kind === 'table' ? item.name.name.name : '');
    const own = (block.query?.locking ?? []).filter(
      ({ of }) => of.length === 0 || of.some(({ name }) => name === called),
    );
    const locks = [...(blocks.get(block)?.locks ?? []), ...own];
    if (source.kind === 'table') tables.set(source.table, { facts, locks, block });
    else if (source.kind === 'derived') {
      const inner = survey.staging.writeInputLock === undefined ? locks : [];
      blocks.set(source.block, {
        facts: passInto(survey, source.block, source.columns, facts),
        locks: inner,
      });
      visitBlock(source.block);
    } else if (source.kind === 'other') {
      const common = soleCommonTable(survey, item);
      if (common)
        blocks.set(common, { facts: passInto(survey, common, source.columns, facts), locks: [] });
    } else if (item?.kind === 'join') {
      const on = item.on ? factsOf(survey, item.on) : usingLinks(source);
      for (const side of ['left', 'right'] as const) {
        const preserved = source.type === side;
        const padded = source.type !== 'inner' && !preserved;
        const above = padded ? facts.map(asOptional) : facts;
        const applies = !preserved && source.type !== 'full';
        visitSource(block, source[side], item[side], applies ? [...above, ...on] : above);
      }
    }
  }

  /** What IN or EXISTS says of the outer row. IN also tells its subquery which values matter. */
  function semiJoin(block: Block, conjunct: Expression): Link[] {
    const innerOf = (query: Node): Block | undefined =>
      block.subqueries.find(({ node }) => node === query);
    if (conjunct.kind === 'subquery' && conjunct.form === 'exists') {
      const inner = innerOf(conjunct.query);
      if (!inner?.select?.where || isGrouped(survey, inner) || inner.select.having) return [];
      return linksOf(survey, inner.select.where)
        .filter(({ source }) => survey.owners.get(source) === inner)
        .map((link) => ({ ...link, reference: undefined }));
    }
    if (
      conjunct.kind !== 'quantified' ||
      conjunct.operator !== '=' ||
      conjunct.quantifier !== 'any'
    )
      return [];
    const inner = innerOf(conjunct.right);
    const [outer, selected] = [columnOf(survey, conjunct.left), inner?.outputs?.[0]?.column];
    if (!inner || !outer || !selected) return [];
    if (passes(survey, inner, selected))
      blocks.set(inner, { facts: [{ kind: 'link', source: outer, target: selected }], locks: [] });
    return [{ kind: 'link', source: selected, target: outer }];
  }

  visitBlock(survey.statement.root);
  return { tables, blocks };
}

export function whereOf({ select, node }: Block): Expression | undefined {
  if (select) return select.where;
  const filters = node.kind === 'update' || node.kind === 'delete' || node.kind === 'joinedWrite';
  return filters ? node.where : undefined;
}

/** One for each of `Block.from`. */
function fromItemsOf({ select, node }: Block): readonly FromItem[] {
  if (select) return select.from;
  if (node.kind === 'update' || node.kind === 'delete') return [node.table, ...node.from];
  if (node.kind === 'merge') return [node.table, node.source];
  return node.kind === 'joinedWrite' ? node.from : [];
}

function usingLinks({ on }: Extract<Source, { kind: 'join' }>): Link[] {
  return on.flatMap((condition): Link[] =>
    condition.kind === 'equal'
      ? [
          { kind: 'link', source: condition.left, target: condition.right },
          { kind: 'link', source: condition.right, target: condition.left },
        ]
      : [],
  );
}

function asOptional(fact: Fact): Fact {
  return fact.kind === 'filter' ? { ...fact, optional: true } : fact;
}

/** The query of a common table that nothing else reads. */
function soleCommonTable(
  { statement, blocks }: Survey,
  item: FromItem | undefined,
): Block | undefined {
  if (item?.kind !== 'table') return undefined;
  const { name } = item.name.name;
  const uses = findAll(statement.ast, 'table').filter((it) => it.name.name.name === name);
  const declared = findAll(statement.ast, 'commonTable').filter((it) => it.name.name === name);
  const [only] = uses.length === 1 && declared.length === 1 ? declared : [];
  return only && only.stop < item.start
    ? blocks.find(({ node }) => node === only.statement)
    : undefined;
}

/** Restates facts about a subquery's columns as facts about the rows that it reads. */
function passInto(
  survey: Survey,
  block: Block,
  columns: readonly BoundColumn[],
  facts: readonly Fact[],
): Fact[] {
  const inner = new Map<BoundColumn | undefined, BoundColumn>();
  for (const column of columns) {
    const passed = column.output?.column;
    if (passed && passes(survey, block, passed)) inner.set(column, passed);
  }
  if (inner.size === 0) return [];
  return facts.flatMap((fact): Fact | [] => {
    if (fact.kind === 'filter')
      return {
        ...fact,
        inherited: true,
        resolve: (reference) => inner.get(fact.resolve(reference)),
      };
    const target = inner.get(fact.target);
    return target ? { kind: 'link', source: fact.source, target } : [];
  });
}

/** Whether dropping a block's input rows by this column drops just the results with those values. */
function passes(survey: Survey, block: Block, column: BoundColumn): boolean {
  const { select, query } = block;
  if (!select || query?.limit || select.distinctOn.length > 0) return false;
  if (survey.owners.get(column) !== block || resultCalls(block).some(({ over }) => over))
    return false;
  if (findAll(block.node, 'variable').length > 0) return false;
  const grouped = isGrouped(survey, block);
  if (!grouped && !select.distinct) return true;
  const declared = baseOf(column)?.base?.column;
  if (!declared || survey.staging.carrier(declared)?.equality !== 'exact') return false;
  const plain = select.groupBy.every(({ kind }) => kind !== 'groupingSet');
  return !grouped || (plain && block.groupBy.some((term) => term?.column === column));
}
