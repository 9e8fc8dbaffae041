import type { Contender, LoadSink, ResultStream } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import type { Held } from './held.ts';

/** A lease as the deadlock detector sees it, from its second connection until it is down to one. */
export class Contention implements Contender {
  readonly since = Date.now();
  progress = 0;
  /** Set from when it is made a victim until its statement has failed. */
  verdict: SqlError | undefined;

  constructor(
    private readonly held: readonly Held[],
    private readonly isKept: (held: Held) => boolean,
    private readonly cancel: () => void,
  ) {}

  get stakes(): Held[] {
    return this.held.filter((held) => held.enlisted || !held.connection.idle || this.isKept(held));
  }

  abort(error: SqlError): void {
    this.verdict = error;
    this.cancel();
  }

  /** Has work that was cancelled by `abort` fail with its error. */
  blame<Result>(work: Promise<Result>): Promise<Result> {
    return work.catch((error: unknown) => {
      throw this.verdict && isCancellation(error) ? this.verdict : error;
    });
  }

  /** Some functions answer a cancel with a value, so one that is `undoable` fails in any case. */
  stream(stream: ResultStream, undoable: boolean): ResultStream {
    this.progress++;
    const read = async (): ReturnType<ResultStream['read']> => {
      const event = await this.blame(stream.read());
      if (this.verdict && undoable) throw this.verdict;
      return event;
    };
    return {
      read,
      poll: () => (this.verdict ? undefined : stream.poll?.()),
      close: () => stream.close(),
    };
  }

  load(sink: LoadSink): LoadSink {
    this.progress++;
    return {
      write: (chunk) => this.blame(sink.write(chunk)),
      end: () => this.blame(sink.end()),
      abort: (reason) => sink.abort(reason),
    };
  }
}

function isCancellation(error: unknown): boolean {
  return error instanceof SqlError && ['57014', '70100'].includes(error.diagnostic.code);
}
