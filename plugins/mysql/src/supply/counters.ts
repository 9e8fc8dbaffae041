import type { Counters, Lease, LogicalTable, Settings } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import { factsOf } from '../schema/column-type.ts';
import { CounterStore } from './counter-store.ts';
import { numberRows } from './numbering.ts';

/** A client's turn at a count. It gives the next count, and may be asked again on a conflict. */
type Move = (next: bigint) => bigint;

interface Line {
  readonly moves: Move[];
  readonly done: Promise<void>;
}

/** AUTO_INCREMENT over all of a table's nodes, by one row at home that every proxy shares. */
export class SharedCounters implements Counters {
  private readonly store: CounterStore;
  /** What each row held when it was last seen, which another proxy may have changed since. */
  private readonly seen = new Map<string, bigint>();
  private readonly underway = new Map<string, number>();
  /** Tables whose nodes may have counted further than their row says. */
  private readonly behind = new Set<string>();
  /** Clients that come while the row is being written share the next write. */
  private readonly lines = new Map<string, Line>();
  private readonly latest = new Map<string, Promise<unknown>>();

  constructor(aside: () => Lease, home: string) {
    this.store = new CounterStore(aside, home);
  }

  enter({ name }: LogicalTable): () => void {
    const add = (count: number): void =>
      void this.underway.set(name, (this.underway.get(name) ?? 0) + count);
    add(1);
    return () => add(-1);
  }

  async number(
    table: LogicalTable,
    given: readonly (bigint | undefined)[],
    settings: Settings,
    queried?: boolean,
  ): Promise<bigint[]> {
    const defaults = await this.store.steps();
    const steps = {
      increment: BigInt(settings.get('auto_increment_increment') ?? defaults.increment),
      offset: BigInt(settings.get('auto_increment_offset') ?? defaults.offset),
    };
    const column = table.columns.find(({ counter }) => counter);
    const max = (column && factsOf(column.type)?.range?.max) ?? 2n ** 64n;
    // The server will turn down a number that the column cannot hold.
    const storable = given.map((own) => (own !== undefined && own > max ? 0n : own));

    let numbers: bigint[] = [];
    const draw = async (): Promise<boolean> => {
      await this.move(table, (start) => {
        const { drawn, next } = numberRows(start, storable, steps, queried);
        numbers = drawn;
        return next;
      });
      return (numbers.at(-1) ?? 0n) <= max;
    };
    if (await draw()) return numbers;
    // An insert that failed may be what used the numbers up.
    await this.restart(table.name, 1);
    if (await draw()) return numbers;
    // Outside strict mode a server would clamp the number, and two shards could hold the same one.
    throw new SqlError({
      code: '22003',
      message: `Out of range value for column '${column?.name ?? ''}' at row 1`,
      extra: { errno: '167' },
    });
  }

  async follow(table: LogicalTable): Promise<void> {
    const reached = await this.store.ofNodes(table);
    await this.move(table, (next) => (next > reached ? next : reached));
  }

  async peek(table: LogicalTable): Promise<bigint> {
    return (await this.store.read(table.name)) ?? this.store.ofNodes(table);
  }

  /** The nodes know nothing yet of numbers that are on their way, so then the count is only raised. */
  restart(table: string, own = 0): Promise<void> {
    return this.inTurn(table, async () => {
      this.seen.delete(table);
      if ((this.underway.get(table) ?? 0) > own) this.behind.add(table);
      else await this.store.remove(table);
    });
  }

  private move(table: LogicalTable, move: Move): Promise<void> {
    const { name } = table;
    let line = this.lines.get(name);
    if (!line) {
      const moves: Move[] = [];
      const done = this.inTurn(name, () => {
        this.lines.delete(name);
        return this.apply(table, moves);
      });
      this.lines.set(name, (line = { moves, done }));
    }
    line.moves.push(move);
    return line.done;
  }

  /** Compare and swap, which takes one round trip as long as no other proxy has moved the row. */
  private async apply(table: LogicalTable, moves: readonly Move[]): Promise<void> {
    const { store, seen } = this;
    const { name } = table;
    let guessed = seen.has(name);
    let stored = guessed ? seen.get(name) : await store.read(name);
    for (;;) {
      const unsure = stored === undefined || this.behind.has(name);
      const reached = unsure ? await store.ofNodes(table) : 0n;
      const start = stored !== undefined && stored > reached ? stored : reached;
      const next = moves.reduce((count, move) => move(count), start);
      if (next === stored ? !guessed : await store.swap(name, stored, next)) {
        seen.set(name, next);
        this.behind.delete(name);
        return;
      }
      [stored, guessed] = [await store.read(name), false];
    }
  }

  private inTurn(table: string, work: () => Promise<void>): Promise<void> {
    const done = (this.latest.get(table) ?? Promise.resolve()).then(work);
    this.latest.set(table, Promise.allSettled([done]));
    return done;
  }
}
