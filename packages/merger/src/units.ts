import type {
  Completion,
  MergeInput,
  ResultColumn,
  ResultEvent,
  ResultStream,
  RowBatch,
} from '@shardloom/spi';
import { addSummaries, required, SqlError } from '@shardloom/spi';

export type Events = AsyncGenerator<ResultEvent, void>;

/** What a result starts with. */
export type Opening = Exclude<ResultEvent, RowBatch>;

export function columnsIn(opening: Opening): readonly ResultColumn[] {
  return opening.kind === 'columns' ? opening.columns : [];
}

/** One unit's stream, which is never read past its end nor closed twice. */
export class Unit {
  completion: Completion | undefined;
  opening: Opening | undefined;
  /** Set where its types are only like those of the first unit. */
  recode: ((batch: RowBatch) => RowBatch) | undefined;
  private closed = false;

  constructor(private readonly stream: ResultStream) {}

  async open(): Promise<Opening> {
    if (this.opening) return this.opening;
    const event = await this.read();
    if (event.kind === 'rows') throw new Error('internal error: rows came before their columns');
    return (this.opening = event);
  }

  /** The next batch that has rows in it, or nothing at the end. */
  async batch(): Promise<RowBatch | undefined> {
    while (!this.completion) {
      const event = await this.read();
      if (event.kind === 'rows' && event.count > 0) return this.recode?.(event) ?? event;
    }
    return undefined;
  }

  close(): void {
    if (!this.closed && !this.completion) this.stream.close();
    this.closed = true;
  }

  private async read(): Promise<ResultEvent> {
    if (this.closed) throw new Error('the result is closed');
    const event = await this.stream.read();
    if (event.kind === 'done') this.completion = event;
    return event;
  }
}

/** The units of one statement, whose results must all have one shape. */
export class Units {
  readonly all: readonly Unit[];

  constructor(private readonly input: MergeInput) {
    this.all = input.streams.map((stream) => new Unit(stream));
  }

  /** The first unit's, which speaks for all. */
  opening(): Promise<Opening> {
    return required(this.all[0], 'a unit').open();
  }

  /** Opens each unit once the one before it has been read to its end or closed. */
  async *inTurn(): AsyncGenerator<Unit, void> {
    const first = await this.opening();
    for (const unit of this.all) {
      this.conform(unit, await unit.open(), first);
      yield unit;
      unit.close();
    }
  }

  async openAll(): Promise<void> {
    await Promise.all(this.all.map((unit) => unit.open()));
    const first = await this.opening();
    for (const unit of this.all) this.conform(unit, required(unit.opening, 'an opening'), first);
  }

  /** With `rows` unset, the units' own counts are added. */
  completion(rows?: number): Completion {
    const exporting = this.all[0]?.opening?.kind === 'export';
    const completions = this.all.flatMap((unit) => unit.completion ?? []);
    const counts = completions.flatMap((completion) => completion.rows ?? []);
    return {
      kind: 'done',
      // Only a query is cut short, and it may be so before any unit has said what it was.
      command: completions[0]?.command ?? (exporting ? 'COPY' : 'SELECT'),
      rows: rows ?? (counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined),
      info: addSummaries(completions),
    };
  }

  close(): void {
    for (const unit of this.all) unit.close();
  }

  private conform(unit: Unit, opening: Opening, first: Opening): void {
    requireSameShape(first, opening, this.input);
    const [columns, own] = [columnsIn(first), columnsIn(opening)];
    if (own.every(({ type }, at) => type === columns[at]?.type)) return;
    const codec = this.input.codecOf(columns);
    unit.recode = (batch) => codec.recode?.(batch, own) ?? batch;
  }
}

function requireSameShape(first: Opening, other: Opening, input: MergeInput): void {
  const difference = first === other ? undefined : differenceOf(first, other, input);
  if (!difference) return;
  throw new SqlError({
    code: '42804',
    message: `the shards disagree on ${difference}`,
    hint: 'Give the table the same definition on every node.',
  });
}

function differenceOf(first: Opening, other: Opening, input: MergeInput): string | undefined {
  if (first.kind !== other.kind) return 'the kind of result';
  if (first.kind === 'export' && other.kind === 'export') {
    return first.shape.columnCount === other.shape.columnCount
      ? undefined
      : 'the number of columns';
  }
  if (first.kind !== 'columns' || other.kind !== 'columns') return undefined;
  if (first.columns.length !== other.columns.length) return 'the number of columns';
  const column = first.columns.find(({ type }, index) => {
    const theirs = other.columns[index]?.type ?? type;
    return type !== theirs && !input.codecOf(first.columns).alike?.(type, theirs);
  });
  return column && `the type of column "${column.name}"`;
}
