import type { MergeRecipe, RowCodec } from '@shardloom/spi';
import { accumulatorOf, type Accumulator } from './aggregates.ts';
import { keep, objectBytes, restore, type Budget } from './budget.ts';
import { identity, type Columns } from './columns.ts';
import type { Order } from './order.ts';
import type { Row, Runs } from './sources.ts';

/** Hash grouping. A group is its first row, with the aggregates' cells filled in at the end. */
export class Groups {
  private readonly numbers = new Map<string, number>();
  private readonly firstRows: string[] = [];
  private readonly identify: (row: Buffer) => string;
  private readonly accumulators: readonly Accumulator[];

  constructor(
    { keys, aggregates }: NonNullable<MergeRecipe['group']>,
    columns: Columns,
    private readonly codec: RowCodec,
    private readonly budget: Budget,
  ) {
    this.identify = identity(keys.map((key) => columns.key(key, 'GROUP BY')));
    this.accumulators = aggregates.map((each) => accumulatorOf(each, columns, codec, budget));
  }

  /** Takes in all of `partials`, then gives the groups in order, or as they come without one. */
  async *of(partials: Runs, order: Order | undefined): Runs {
    for await (const run of partials) for (const { bytes } of run) this.add(bytes);
    this.numbers.clear();
    yield this.finished(order);
  }

  private add(row: Buffer): void {
    const key = this.identify(row);
    let group = this.numbers.get(key);
    if (group === undefined) {
      this.budget.hold(key.length + row.length + objectBytes * (1 + this.accumulators.length));
      group = this.firstRows.push(keep(row)) - 1;
      this.numbers.set(key, group);
    }
    for (const accumulator of this.accumulators) accumulator.add(group, row);
  }

  private *finished(order: Order | undefined): Generator<Row, void> {
    const { firstRows } = this;
    if (!order) {
      for (const [group, first] of firstRows.entries())
        yield { bytes: this.finish(first, group), sortValues: [] };
      return;
    }
    const sortable = firstRows.map((first, group) => {
      const row = this.finish(first, group);
      const sortValues = order.values(row);
      this.budget.hold(sortValues.reduce((sum, key) => sum + (key?.length ?? 0), objectBytes));
      const kept = keep(row);
      firstRows[group] = kept;
      return { kept, sortValues };
    });
    sortable.sort((a, b) => order.compare(a.sortValues, b.sortValues));
    for (const { kept, sortValues } of sortable) yield { bytes: restore(kept), sortValues };
  }

  private finish(first: string, group: number): Buffer {
    const cells = this.codec.cells(restore(first));
    for (const accumulator of this.accumulators)
      cells[accumulator.column] = accumulator.result(group);
    return this.codec.row(cells);
  }
}
