import type { MergeInput, MergeRecipe, ResultColumn } from '@shardloom/spi';
import { readsSideBySide, SqlError } from '@shardloom/spi';
import { Budget } from './budget.ts';
import { Columns } from './columns.ts';
import { firstOfItsKind } from './distinct.ts';
import { Groups } from './groups.ts';
import { orderBy } from './order.ts';
import { Output } from './output.ts';
import { inTurn, sideBySide } from './sources.ts';
import { columnsIn, type Events, type Opening, type Units } from './units.ts';

/** Follows a `merge` recipe: group, order, distinct, then the window. */
export async function* combine(units: Units, recipe: MergeRecipe, input: MergeInput): Events {
  const { window } = input;
  const together = readsSideBySide(recipe);
  if (together) await units.openAll();
  const described = columnsOf(await units.opening(), recipe);

  // Each step refuses what it cannot do as it is made, before anything has been emitted.
  const columns = new Columns(described, input);
  const { codec } = columns;
  const budget = new Budget(input.maxBytes);
  const groups = recipe.group && new Groups(recipe.group, columns, codec, budget);
  const order = orderBy(recipe.order, columns);
  const isFirst = recipe.distinct && firstOfItsKind(recipe.distinct, columns, order, budget);
  yield { kind: 'columns', columns: described.slice(0, recipe.width) };

  const output = new Output(codec, window, recipe.hidden > 0 ? recipe.width : undefined);
  const wanted = (): boolean => !output.isFull();
  const fetched = together ? sideBySide(units, codec, order, wanted) : inTurn(units, codec, wanted);
  const runs = groups?.of(fetched, recipe.order.length > 0 ? order : undefined) ?? fetched;
  for await (const run of runs) {
    for (const row of run) {
      if (!isFirst || isFirst(row)) output.add(row.bytes);
      if (output.isFull()) break;
      if (output.ripe) yield output.take();
    }
    // The next run may be long in coming, but the last batch can wait for the units to be closed.
    if (output.pending && wanted()) yield output.take();
  }
  units.close();
  if (output.pending) yield output.take();
  yield units.completion(output.count);
}

function columnsOf(opening: Opening, { width, hidden }: MergeRecipe): readonly ResultColumn[] {
  const columns = columnsIn(opening);
  if (opening.kind === 'columns' && columns.length === width + hidden) return columns;
  throw new SqlError({
    code: '42804',
    message: `the shards return ${columns.length} columns where ${width + hidden} are expected`,
    hint: 'If a table was altered directly on its data sources, restart Shardloom.',
  });
}
