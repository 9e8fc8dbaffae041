import type { Call } from '@shardloom/ast';
import type { Block, BoundTable, Token } from '@shardloom/spi';
import { blocksOf, sourcesOf } from '@shardloom/spi';

export {
  assignmentsOf,
  columnOf,
  hidesDigits,
  isAggregate,
  isGrouped,
  ownCalls,
} from '@shardloom/spi';
export { ownColumns, resultCalls, routineOf, type Planning } from '@shardloom/spi';

export function isPartitioned({ table }: BoundTable): boolean {
  return table.placement.kind === 'partitioned';
}

/** The first partitioned table in a block, at any depth. */
export function partitionedIn(block: Block): BoundTable | undefined {
  return blocksOf(block)
    .flatMap(sourcesOf)
    .flatMap((source) => (source.kind === 'table' ? [source.table] : []))
    .find(isPartitioned);
}

export function insertAt(position: number, render: Token['render']): Token {
  return { start: position, stop: position, render };
}

export function callName(call: Call): string {
  return `${call.name.name.name}()`;
}

/** The way round that fits most refusals of a statement with several units. */
export const narrowIt = 'Restrict the statement to one shard with = on the sharding key.';
