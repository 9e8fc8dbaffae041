import { messageOf, SqlError } from '@shardloom/spi';
import type { BulkShape, Completion, LoadSink } from '@shardloom/spi';
import { fromClient, fromServer } from '../wire/codes.ts';
import { ProtocolViolation } from '../wire/message.ts';
import { writeBulkShape } from '../wire/results.ts';
import type { Channel } from './channel.ts';

/** Feeds a load from the client. */
export async function copyIn(
  channel: Channel,
  shape: BulkShape,
  sink: LoadSink,
): Promise<Completion> {
  writeBulkShape(channel.out, fromServer.copyInResponse, shape);
  channel.flush();
  for (;;) {
    let data: Buffer | undefined;
    try {
      data = await nextData(channel);
    } catch (error) {
      await sink.abort(messageOf(error));
      throw error;
    }
    if (data === undefined) return sink.end();
    await sink.write(data);
  }
}

/** Unset at the end of the data. */
async function nextData(channel: Channel): Promise<Buffer | undefined> {
  for (;;) {
    const message = channel.poll() ?? (await channel.next());
    switch (message.type) {
      case fromClient.copyData:
        return message.rest();
      case fromClient.copyDone:
        return undefined;
      case fromClient.copyFail:
        throw new SqlError({
          code: '57014',
          message: `COPY from stdin failed: ${message.prose()}`,
        });
      // A client sends these after Execute, before it knows that the statement is a COPY.
      case fromClient.flush:
      case fromClient.sync:
        break;
      default:
        throw new ProtocolViolation(
          `unexpected message type ${message.type} during COPY from stdin`,
        );
    }
  }
}
