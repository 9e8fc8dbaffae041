import type { Branch, LoadSink, ResultStream } from '@shardloom/spi';
import { outcomeUnknown } from '@shardloom/spi';

/** A write outside a transaction is its own COMMIT, so a lost answer leaves its outcome unknown. */
function doubting({ dataSource, connection }: Branch): (error: unknown) => never {
  return (error) => {
    throw connection.closed ? outcomeUnknown(dataSource, error) : error;
  };
}

export function committingStream(branch: Branch, stream: ResultStream): ResultStream {
  const doubt = doubting(branch);
  return {
    read: () => stream.read().catch(doubt),
    poll: () => stream.poll?.(),
    close: () => stream.close(),
  };
}

export function committingLoad(branch: Branch, sink: LoadSink): LoadSink {
  return {
    write: (chunk) => sink.write(chunk),
    end: () => sink.end().catch(doubting(branch)),
    abort: (reason) => sink.abort(reason),
  };
}
