import type { ResultEvent, ResultStream } from '@shardloom/spi';
import { capability, serverStatus } from '../wire/codes.ts';
import { writeEndOfRows } from '../wire/replies.ts';
import type { Answer } from './answer.ts';
import { writeHeader } from './columns.ts';
import type { Reach } from './conditions.ts';
import { fault } from './faults.ts';
import type { ClientState } from './state.ts';

/** Sends all of a result but its last packet, no faster than the client takes it. */
export async function relay(
  state: ClientState,
  stream: ResultStream,
  reach: Reach,
): Promise<Answer> {
  const { channel } = state;
  let inSet = false;
  /** The rows of the latest result set. */
  let found: number | undefined;
  try {
    for (;;) {
      const event = stream.poll?.() ?? (await stream.read());
      channel.checkOpen();
      switch (event.kind) {
        case 'columns':
          inSet = true;
          found = 0;
          writeHeader(state, event.columns, 'flags' in event ? Number(event.flags) : 0);
          break;
        case 'rows': {
          found = (found ?? 0) + event.count;
          channel.out.rows(event);
          if (event.urgent) channel.flush();
          const room = channel.room();
          if (room !== undefined) await room;
          break;
        }
        case 'next':
          inSet = false;
          await endProcedureSet(state, event.outParameters);
          break;
        case 'done':
          return { kind: inSet ? 'eof' : 'ok', reach, done: event, found: event.found ?? found };
        case 'export':
          throw new Error('the MySQL protocol has no bulk export');
      }
    }
  } catch (error) {
    stream.close();
    throw error;
  }
}

function procedureFlags(outParameters: boolean): number {
  return serverStatus.moreResults | (outParameters ? serverStatus.outParameters : 0);
}

function endProcedureSet(state: ClientState, outParameters: boolean): Promise<void> | undefined {
  const { channel, capabilities } = state;
  if (!state.can(capability.multiResults | capability.multiStatements)) {
    throw fault('noMultiResults', "The procedure can't return a result set to this client");
  }
  const status = state.status | procedureFlags(outParameters);
  writeEndOfRows(channel.out, { status, warnings: 0 }, capabilities);
  channel.flushSoon();
  return channel.room();
}

type MarkedEvent = ResultEvent & { readonly flags?: number };

/**
 * A stream says only at the end of a set that it held OUT parameters. Clients look for that mark
 * before the row, and those that did not ask for such a set must not get one. So this reads ahead.
 */
export function foreseeOutParameters(stream: ResultStream, wanted: boolean): ResultStream {
  let held: MarkedEvent[] = [];
  async function read(): Promise<MarkedEvent> {
    const waiting = held.shift();
    if (waiting !== undefined) return waiting;
    const first = await stream.read();
    if (first.kind !== 'columns') return first;

    // Such a set has one row, so one batch is as far as there is any need to look.
    const second = await stream.read();
    held = second.kind === 'rows' ? [second, await stream.read()] : [second];
    const end = held.at(-1);
    if (end?.kind !== 'next') return first;
    if (wanted || !end.outParameters) return { ...first, flags: procedureFlags(end.outParameters) };
    held = [];
    return read();
  }
  return { read, close: () => stream.close() };
}
