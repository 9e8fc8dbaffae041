import type { DataMap, Stranding } from '@shardloom/spi';
import { mapIn, textIn } from '@shardloom/spi';
import { expandNames, InlineError } from '../inline/index.ts';
import { algorithmOf, tablesOf, type WrittenStrategy, type WrittenTable } from './written.ts';

/** They are accepted for ShardingSphere's sake, and change nothing. */
const idleProps = ['allow-range-query-with-inline-sharding', 'sharding-columns'];

/** Binding has no say in where a row goes, since only tables that agree can be bound. */
export function strands(before: DataMap, after: DataMap): Stranding {
  const olds = new Map(tablesOf(before).map((table) => [table.name.toLowerCase(), table]));
  const moved = tablesOf(after).filter((table) => {
    const old = olds.get(table.name.toLowerCase());
    return old && !(placedAlike(old, table) && rulesOf(before, old) === rulesOf(after, table));
  });
  return { moved: moved.map(({ name }) => name) };
}

/** The order counts too: the first node has the NULL keys, and lends the others its name. */
function placedAlike(one: WrittenTable, other: WrittenTable): boolean {
  if (one.auto !== other.auto) return false;
  if (one.targets === other.targets) return true;
  try {
    return expandNames(one.targets ?? '').join() === expandNames(other.targets ?? '').join();
  } catch (error) {
    // A placeholder is no inline expression, and may stand for anything.
    if (error instanceof InlineError) return false;
    throw error;
  }
}

function rulesOf(rule: DataMap, { byDatabase, byTable }: WrittenTable): string {
  function describe(strategy: WrittenStrategy | undefined): unknown {
    if (!strategy || strategy.kind === 'none') return null;
    const algorithm = algorithmOf(rule, strategy);
    const type = textIn(algorithm, 'type')?.toUpperCase() ?? '';
    const isInline = type === 'INLINE' || type === 'COMPLEX_INLINE';
    const props = Object.entries(mapIn(algorithm, 'props'))
      .filter(([name]) => !(isInline && idleProps.includes(name)))
      .map(([name, value]) =>
        JSON.stringify([
          name,
          [value]
            .flat()
            .filter((item) => typeof item === 'string')
            .join(),
        ]),
      );
    return [strategy.kind, strategy.columns.map((name) => name.toLowerCase()), type, props.sort()];
  }
  return JSON.stringify([describe(byDatabase), describe(byTable)]);
}
