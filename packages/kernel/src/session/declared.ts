import type { CursorMove, DeclareCursor } from '@shardloom/ast';
import type { ResultColumn, ResultEvent, ResultStream } from '@shardloom/spi';
import { Refusal, required, SqlError } from '@shardloom/spi';
import type { CursorRows } from './cursor-rows.ts';

type Command = 'FETCH' | 'MOVE';

/** A cursor that SQL has declared over several sources. */
export class DeclaredCursor {
  /** The row that it is on: 0 before the first, and one more than the last after that. */
  private position = 0;

  constructor(
    private readonly rows: CursorRows,
    readonly columns: readonly ResultColumn[],
    readonly options: Pick<DeclareCursor, 'scroll' | 'hold'>,
  ) {}

  /** The rows that it passes, as a result of their own. A `MOVE` only counts them. */
  move(command: Command, move: CursorMove): ResultStream {
    const events = this.events(command, move);
    return {
      read: async () => required((await events.next()).value ?? undefined, 'an event'),
      close: () => undefined,
    };
  }

  close(): void {
    this.rows.close();
  }

  private async *events(command: Command, move: CursorMove): AsyncGenerator<ResultEvent, void> {
    const { rows } = this;
    const [from, to] = await this.range(command, move);
    if (command === 'FETCH') yield { kind: 'columns', columns: this.columns };
    const step = to < from ? -1 : 1;
    let next = from;
    while (next >= 1 && (to - next) * step >= 0 && (await rows.reach(next)) === next) {
      const batch = await rows.between(next, to);
      next += step * batch.count;
      if (command === 'FETCH') yield batch;
    }
    this.position = to < 1 ? 0 : Math.min(to, (await rows.reach(to)) + 1);
    yield { kind: 'done', command, rows: Math.abs(next - from) };
  }

  /** The first and last rows to visit, which need not exist. */
  private async range(command: Command, { way, count }: CursorMove): Promise<[number, number]> {
    const { position, rows } = this;
    if (way === 'absolute') {
      if (count < 0 || (count <= position && position > 0)) this.requireScroll();
      const row = count < 0 ? (await rows.reach(Infinity)) + 1 + count : count;
      return [row, row];
    }
    const rereads = count === 0 && command === 'FETCH' && position > 0;
    if (count < 0 || (rereads && (await rows.reach(position)) === position)) this.requireScroll();
    const row = position + count;
    return [way === 'relative' ? row : position + Math.sign(count), row];
  }

  private requireScroll(): void {
    const { scroll } = this.options;
    if (scroll) return;
    if (scroll === undefined)
      throw new Refusal('a move back in this cursor over shards', 'Declare it with SCROLL.');
    throw new SqlError({
      code: '55000',
      message: 'cursor can only scan forward',
      hint: 'Declare it with SCROLL option to enable backward scan.',
    });
  }
}
