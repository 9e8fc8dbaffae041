import type { Parameter, Prepared, SqlError } from '@shardloom/spi';
import { ProtocolViolation, type Packet } from '../wire/packet.ts';
import { readParameters, wrongArguments } from '../wire/statements.ts';
import type { LongData } from '../wire/statements.ts';
import type { Cursor } from './cursor.ts';
import { fault } from './faults.ts';

/** In MariaDB, this id means the one last prepared, so that a client need not wait to learn it. */
const latestId = 0xffffffff;
/** Counted for each piece of long data, so that empty ones cannot pile up either. */
const pieceOverhead = 32;

export interface Kept {
  readonly id: number;
  readonly prepared: Prepared;
  /** From the last execution, for a client that does not send them again. */
  types: readonly { readonly type: number }[] | undefined;
  ahead: Ahead | undefined;
  cursor: Cursor | undefined;
}

/** Long data for the next execution. It gets no answer, so its error waits for that too. */
interface Ahead {
  readonly pieces: Map<number, Buffer[]>;
  size: number;
  error: SqlError | undefined;
}

/** A client's prepared statements. */
export class PreparedStatements {
  readonly #kept = new Map<number, Kept>();
  #lastId = 0;
  #latest: number | undefined;
  #size = 0;

  /** `budget` bounds their text and their long data together. */
  constructor(
    private readonly most: number,
    private readonly budget: number,
  ) {}

  /** Comes before each attempt to prepare. */
  makeRoom(size: number): void {
    this.#latest = undefined;
    if (this.#kept.size < this.most && this.#size + size <= this.budget) return;
    const limit = `${this.most} prepared statements, or ${this.budget} bytes of them`;
    throw fault('tooManyStatements', `A connection can't keep more than ${limit}`);
  }

  add(prepared: Prepared): number {
    do this.#lastId = (this.#lastId % (latestId - 1)) + 1;
    while (this.#kept.has(this.#lastId));
    const id = (this.#latest = this.#lastId);
    this.#kept.set(id, { id, prepared, types: undefined, ahead: undefined, cursor: undefined });
    this.#size += prepared.statement.sql.length;
    return id;
  }

  get(id: number, command: string): Kept {
    const kept = this.#find(id);
    if (kept !== undefined) return kept;
    const message = `Unknown prepared statement handler (${id}) given to mysqld_stmt_${command}`;
    throw fault('unknownStatement', message);
  }

  addLongData({ id, index, bytes }: LongData): void {
    const kept = this.#find(id);
    if (kept === undefined) return;
    const ahead: Ahead = (kept.ahead ??= { pieces: new Map(), size: 0, error: undefined });
    if (ahead.error !== undefined) return;
    const size = bytes.length + pieceOverhead;
    if (index >= kept.prepared.parameterTypes.length) {
      ahead.error = wrongArguments('long data came for a parameter that does not exist');
    } else if (this.#size + size > this.budget) {
      ahead.error = wrongArguments(`a connection can keep ${this.budget} bytes of long data`);
    } else {
      const pieces = ahead.pieces.get(index) ?? [];
      // A copy, since a small piece would otherwise keep all that came with it from the socket.
      pieces.push(Buffer.from(bytes));
      ahead.pieces.set(index, pieces);
      ahead.size += size;
      this.#size += size;
    }
  }

  /** Reads the values of an execution, which ends the one before it. */
  bind(kept: Kept, packet: Packet): Parameter[] {
    const { ahead, types } = kept;
    this.reset(kept);
    if (ahead?.error !== undefined) throw ahead.error;
    const longData =
      ahead && new Map([...ahead.pieces].map(([index, pieces]) => [index, Buffer.concat(pieces)]));
    const count = kept.prepared.parameterTypes.length;
    let parameters: Parameter[];
    try {
      parameters = readParameters(packet, count, types, longData);
    } catch (error) {
      if (!(error instanceof ProtocolViolation)) throw error;
      throw wrongArguments(`the values are too few for its ${count} parameters`);
    }
    if (parameters.some(({ type }, index) => type !== types?.[index]?.type)) {
      kept.types = parameters.map(({ type }) => ({ type }));
    }
    return parameters;
  }

  reset(kept: Kept): void {
    this.#size -= kept.ahead?.size ?? 0;
    kept.cursor?.close();
    kept.ahead = kept.cursor = undefined;
  }

  close(id: number): void {
    const kept = this.#find(id);
    if (kept === undefined) return;
    this.reset(kept);
    this.#kept.delete(kept.id);
    this.#size -= kept.prepared.statement.sql.length;
  }

  closeAll(): void {
    for (const id of this.#kept.keys()) this.close(id);
  }

  #find(id: number): Kept | undefined {
    return this.#kept.get(id === latestId ? (this.#latest ?? id) : id);
  }
}
