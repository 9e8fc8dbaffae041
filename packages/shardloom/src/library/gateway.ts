import { randomUUID } from 'node:crypto';
import type { Duplex } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ProxyOptions } from '@shardloom/proxy';
import { defaultLimits } from '@shardloom/spi';
import type { Activity, Client, Session, User } from '@shardloom/spi';
import { MemorySocket } from './memory-socket.ts';

/** What `pg` and `mysql2` need in order to connect inside this process. */
export interface DriverOptions {
  readonly host: string;
  readonly port: number;
  readonly user: string;
  readonly password: string;
  readonly database: string;
  /** Makes one connection. */
  readonly stream: () => Duplex;
}

/** The front end, with sockets in memory where the proxy has a port. */
export interface Gateway {
  /** `onSession` hears of the session behind the one connection that may use these options. */
  options(database: string, onSession?: (session: Session) => void): DriverOptions;
  /** Gives clients `graceMs` to finish their work, and cuts off the rest. */
  close(graceMs: number): Promise<void>;
}

/** No resolver knows it, so a tool that drops `stream` fails, and reaches no other server. */
const nowhere = { host: 'shardloom.invalid', port: 3307 };

/** Time limits guard a proxy against its clients. Here the only client is the application itself. */
const untimed: Activity = { enter: () => undefined, overdue: false };

export function closedError(): Error {
  return new Error('this Shardloom has been closed');
}

export function openGateway(proxy: Omit<ProxyOptions, 'host' | 'port'>, account: User): Gateway {
  const user: User = { ...account, password: randomUUID(), authentication: undefined };
  const clients = new Map<MemorySocket, Client>();
  // A login name of its own is all that ties a connection to its session.
  const watched = new Map<string, User>();
  const watchers = new WeakMap<User, (session: Session) => void>();
  let logins = 0;
  let closed = false;

  const serve = proxy.frontEnd.start({
    logger: proxy.logger,
    serverSettings: proxy.serverSettings(),
    tls: undefined,
    tlsRequired: false,
    limits: { ...defaultLimits, ...proxy.limits },
    users: [user],
    findUser(name) {
      const found = watched.get(name);
      watched.delete(name);
      return found ?? (name === user.name ? user : undefined);
    },
    async openSession(options) {
      const session = await proxy.openSession({ ...options, user });
      watchers.get(options.user)?.(session);
      return session;
    },
  });

  function stream(): Duplex {
    const [near, far] = MemorySocket.pair();
    if (closed) {
      setImmediate(() => near.destroy(closedError()));
      return near;
    }
    const client = serve(far, '127.0.0.1', untimed);
    clients.set(far, client);
    void client.closed.then(() => clients.delete(far));
    return near;
  }

  return {
    options(database, onSession) {
      const name = onSession ? `${user.name}#${++logins}` : user.name;
      if (onSession) {
        const own = { ...user, name };
        watched.set(name, own);
        watchers.set(own, onSession);
      }
      return { ...nowhere, user: name, password: user.password, database, stream };
    },
    async close(graceMs) {
      closed = true;
      // A pool that has just been ended has sent its goodbyes, and would raise anything said to it.
      await nextTurn();
      const deadline = setTimeout(() => {
        for (const socket of clients.keys()) socket.destroy();
      }, graceMs);
      for (const [socket, client] of clients) socket.leaveQuietly(() => client.drain());
      await Promise.all([...clients.values()].map((client) => client.closed));
      clearTimeout(deadline);
    },
  };
}
