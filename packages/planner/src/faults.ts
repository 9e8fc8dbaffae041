import { findAll, type Call } from '@shardloom/ast';
import type { Block, BoundColumn, ServerFault } from '@shardloom/spi';
import { blocksOf, isLimitedLateral, isStarredJoin, Refusal, sourcesOf } from '@shardloom/spi';
import { isAggregate, narrowIt, ownCalls, ownColumns, resultCalls } from './planning.ts';
import type { Planning } from './planning.ts';

interface Shape {
  readonly fault: ServerFault;
  readonly name: string;
  readonly matches: (planning: Planning, block: Block) => boolean;
}

const shapes: readonly Shape[] = [
  {
    fault: 'stale aggregates',
    name: 'a DISTINCT aggregate in a correlated subquery',
    matches: (planning, block) =>
      block.groupBy.length === 0 &&
      resultCalls(block).some(({ distinct }) => distinct) &&
      (block.select?.having !== undefined || isCompared(planning, block)) &&
      isCorrelated(planning, block),
  },
  {
    fault: 'stale hash joins',
    name: 'a correlated subquery that joins a further table to an outer join',
    matches: (planning, block) => joinsBeyondOuterJoin(block) && isCorrelated(planning, block),
  },
  {
    fault: 'late having',
    name: 'SELECT DISTINCT over groups with HAVING',
    // Even a bare aggregate is computed with, by the hidden columns that a merge needs.
    matches: (planning, block) =>
      block.select?.having !== undefined && selectedAggregates(planning, block).length > 0,
  },
  {
    fault: 'starred joins',
    name: '* over USING or NATURAL, beside a subquery,',
    matches: (_, block) => isStarredJoin(block),
  },
  {
    fault: 'early limits',
    name: 'ORDER BY and LIMIT over an inner LATERAL join',
    matches: (_, block) => isLimitedLateral(block),
  },
  {
    fault: 'constant counts',
    name: 'SELECT DISTINCT of a value that is computed from a count',
    matches: (planning, block) =>
      selectedAggregates(planning, block).some(
        (call) =>
          findAll(call, 'column').length === 0 &&
          !block.select?.items.some(({ expression }) => expression === call),
      ),
  },
];

/**
 * Under these faults a row's answer depends on the rows that came before it, so each unit would go
 * wrong in a way of its own. Federation has words for them that the server gets right.
 */
export function requireNoFaultyShape(planning: Planning): void {
  const { statement, dialect, server } = planning;
  const faults = dialect.faults?.(server) ?? [];
  const blocks = blocksOf(statement.root);
  for (const { fault, name, matches } of shapes) {
    if (faults.includes(fault) && blocks.some((block) => matches(planning, block)))
      throw new Refusal(`${name} on several shards, which the server may get wrong`, narrowIt);
  }
}

/** Those in the items of a SELECT DISTINCT over groups. */
function selectedAggregates(planning: Planning, { select, groupBy }: Block): Call[] {
  if (!select?.distinct || groupBy.length === 0) return [];
  return ownCalls(select.items).filter((call) => isAggregate(planning, call));
}

function isCompared({ statement }: Planning, { select }: Block): boolean {
  return findAll(statement.ast, 'quantified').some(({ right }) =>
    findAll(right, 'select').some((it) => it === select),
  );
}

function joinsBeyondOuterJoin(block: Block): boolean {
  const sources = sourcesOf(block);
  return (
    sources.some((source) => source.kind === 'join' && source.type !== 'inner') &&
    sources.filter(({ kind }) => kind !== 'join').length > 2
  );
}

function isCorrelated({ statement }: Planning, block: Block): boolean {
  const inner = new Set(blocksOf(block));
  const outer = new Set(
    blocksOf(statement.root).flatMap((other) => (inner.has(other) ? [] : ownColumns(other))),
  );
  const isOuter = (column: BoundColumn | undefined): boolean =>
    column !== undefined && (outer.has(column) || (column.merges ?? []).some(isOuter));
  return findAll(block.node, 'column').some((reference) => isOuter(statement.column(reference)));
}
