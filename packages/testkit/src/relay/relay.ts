import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { loopback, type Endpoint } from '../endpoint.ts';
import { mysqlWire } from './mysql-wire.ts';
import { postgresqlWire } from './postgresql-wire.ts';
import type { Direction, Wire } from './wire.ts';

export type Protocol = 'postgresql' | 'mysql';

export interface RelayMessage {
  /** Counts the relay's connections from 0. */
  readonly connection: number;
  readonly direction: Direction;
  /** The statement that is to run, or that is being answered. */
  readonly sql: string;
}

export type RelayFault =
  /** `cut` closes both ends. `silence` passes nothing more, not even that one end has closed. */
  | {
      readonly action: 'cut' | 'silence';
      readonly when: 'before' | 'after';
      /** The message is held first. */
      readonly until?: Promise<unknown>;
    }
  /** Keeps the message back, with all that follows it. */
  | { readonly action: 'hold'; readonly until: Promise<unknown> };

export type RelayWatcher = (message: RelayMessage) => RelayFault | undefined;

export interface Relay {
  /** The target, reached through the relay. */
  readonly endpoint: Endpoint;
  /** Shows each message before it is passed on, until the function that it gives is called. */
  watch(watcher: RelayWatcher): () => void;
  /** For each connection so far, how often its client has spoken and then heard from the server. */
  roundTrips(): readonly number[];
  close(): void;
}

const wires: Record<Protocol, () => Wire> = { postgresql: postgresqlWire, mysql: mysqlWire };

/** Stands between clients and a server that has no TLS, to watch connections and to break them. */
export async function startRelay(protocol: Protocol, target: Endpoint): Promise<Relay> {
  const watchers = new Set<RelayWatcher>();
  const sockets = new Set<Socket>();
  const roundTrips: number[] = [];

  function link(client: Socket): void {
    const server = connect({ host: target.host, port: target.port, noDelay: true });
    const connection = roundTrips.push(0) - 1;
    const wire = wires[protocol]();
    let broken: 'cut' | 'silence' | undefined;
    let lastSpoke: Direction = 'answer';

    async function pass(direction: Direction, from: Socket, to: Socket): Promise<void> {
      let unread = Buffer.alloc(0);
      for await (const chunk of from as AsyncIterable<Buffer>) {
        if (broken) continue;
        if (direction === 'answer' && lastSpoke === 'request') {
          roundTrips[connection] = (roundTrips[connection] ?? 0) + 1;
        }
        lastSpoke = direction;
        unread = Buffer.concat([unread, chunk]);
        const { length, fault } = await scan(direction, unread);
        to.write(unread.subarray(0, length));
        unread = unread.subarray(length);
        broken ??= fault;
        // Ended rather than destroyed, since a reset could overtake what was just written.
        if (fault === 'cut') for (const socket of [client, server]) socket.end();
      }
    }

    /** How many of the bytes are to be passed on, and what then becomes of the connection. */
    async function scan(
      direction: Direction,
      bytes: Buffer,
    ): Promise<{ length: number; fault: typeof broken }> {
      let [length, lastMessageEnd] = [0, 0];
      let fault: typeof broken;
      for (let frame; (frame = wire[direction](bytes.subarray(length))); length += frame.length) {
        if (frame.sql === undefined) continue;
        if (fault) break;
        const message = { connection, direction, sql: frame.sql };
        const chosen = [...watchers].map((watcher) => watcher(message)).find(Boolean);
        if (chosen?.until) await chosen.until;
        if (chosen && chosen.action !== 'hold') {
          fault = chosen.action;
          if (chosen.when === 'before') return { length: lastMessageEnd, fault };
        }
        lastMessageEnd = length + frame.length;
      }
      return { length, fault };
    }

    for (const [direction, from, to] of [
      ['request', client, server],
      ['answer', server, client],
    ] as const) {
      sockets.add(from.unref());
      from.on('error', () => undefined).on('close', () => sockets.delete(from));
      const ended = (): void => {
        if (broken !== 'silence') to.end();
      };
      pass(direction, from, to).then(ended, ended);
    }
  }

  const listener = createServer({ noDelay: true }, link).listen(0, loopback);
  await once(listener, 'listening');
  return {
    endpoint: { ...target, host: loopback, port: (listener.unref().address() as AddressInfo).port },
    watch(watcher) {
      watchers.add(watcher);
      return () => void watchers.delete(watcher);
    },
    roundTrips: () => [...roundTrips],
    close() {
      listener.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
