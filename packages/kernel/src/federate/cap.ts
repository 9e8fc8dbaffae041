import type { ResultStep } from '@shardloom/spi';
import { cancelled, SqlError } from '@shardloom/spi';
import type { Client } from '../session/client.ts';
import { withoutValues } from './abridge.ts';

/** Holding a value costs about this much besides its bytes, and so does holding a row. */
const overhead = 16;
/** A MySQL client keeps no more of a message than 512 bytes. */
const quotedLength = 300;

/** Counts what the fragments of one statement fetch, against `max-staged-bytes`. */
export class Cap {
  private used = 0;

  constructor(private readonly client: Client) {}

  watch(fragment: string): ResultStep {
    const { client } = this;
    let width = 0;
    return (stream) => ({
      close: () => stream.close(),
      read: async () => {
        const event = await stream.read();
        if (event.kind === 'columns') width = event.columns.length;
        if (event.kind === 'rows')
          this.used += event.bytes.length + event.count * (width + 1) * overhead;
        if (this.used <= client.database.props.maxStagedBytes && !client.cancelled) return event;
        stream.close();
        throw client.cancelled ? cancelled() : this.exceeded(fragment);
      },
    });
  }

  private exceeded(fragment: string): SqlError {
    const { settings, database } = this.client;
    const shape = withoutValues(settings.parser, fragment);
    const quoted = shape.length > quotedLength ? `${shape.slice(0, quotedLength)}...` : shape;
    return new SqlError({
      code: '54000',
      message: `Shardloom cannot run a statement that stages more than max-staged-bytes (${database.props.maxStagedBytes}), reached in the fragment: ${quoted}`,
      hint: 'Add a condition that the shards can apply, or raise max-staged-bytes.',
    });
  }
}
