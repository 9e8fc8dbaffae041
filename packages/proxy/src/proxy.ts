import { once } from 'node:events';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { ConfigError, defaultLimits, messageOf } from '@shardloom/spi';
import type { Client, FrontEnd, FrontEndHost, Limits, Logger, User } from '@shardloom/spi';
import { limitSessions } from './session-limit.ts';
import { Timekeeper } from './timekeeper.ts';
import { secureContext, type TlsOptions } from './tls.ts';
import { userFinder } from './users.ts';

export interface ProxyOptions {
  readonly host: string;
  /** Zero takes any free port. */
  readonly port: number;
  readonly frontEnd: FrontEnd;
  readonly users: readonly User[];
  /** Set to let clients ask for TLS. */
  readonly tls?: TlsOptions | undefined;
  /** Those that are left out have their defaults. */
  readonly limits?: Partial<Limits> | undefined;
  /** The `graceMs` of a `close` that names none. */
  readonly shutdownMs?: number | undefined;
  readonly logger: Logger;
  readonly siblings?: FrontEndHost['siblings'];
  /** Asked for each client, since the first database may be made while the proxy serves. */
  readonly serverSettings: () => FrontEndHost['serverSettings'];
  readonly openSession: FrontEndHost['openSession'];
}

export interface Proxy {
  readonly address: { readonly host: string; readonly port: number };
  /** Stops listening, gives clients `graceMs` to finish their work, and cuts off the rest. */
  close(graceMs?: number): Promise<void>;
}

const defaultGraceMs = 10_000;
const socketOptions = { noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 };
const backlog = 1024;

export async function startProxy(options: ProxyOptions): Promise<Proxy> {
  const { logger } = options;
  const limits = { ...defaultLimits, ...options.limits };
  const serve = options.frontEnd.start(await frontEndHost(options, limits));
  const timekeeper = new Timekeeper(limits, logger);
  const clients = new Map<Socket, Client>();

  function accept(socket: Socket): void {
    // An error closes the socket, and that is all that the front end needs to hear of it.
    socket.on('error', () => undefined);
    const address = socket.remoteAddress?.replace(/^::ffff:(?=\d+\.)/, '');
    if (address === undefined) {
      socket.destroy();
      return;
    }
    try {
      const client = timekeeper.admit(address, (activity) => serve(socket, address, activity));
      clients.set(socket, client);
      void client.closed.then(() => clients.delete(socket));
    } catch (error) {
      logger.error({ address, error: messageOf(error) }, 'the front end failed on a connection');
      socket.destroy();
    }
  }

  const server = createServer(socketOptions, accept);
  await listen(server, options).catch((error: unknown) => {
    timekeeper.stop();
    throw error;
  });
  server.on('error', (error) => logger.error({ error: error.message }, 'cannot accept a client'));
  const { address: host, port } = server.address() as AddressInfo;

  return {
    address: { host, port },
    async close(graceMs = options.shutdownMs ?? defaultGraceMs) {
      server.close();
      const remaining = [...clients.values()];
      const deadline = setTimeout(() => {
        logger.warn({ clients: clients.size }, 'cutting off clients that are still busy');
        for (const socket of clients.keys()) socket.destroy();
      }, graceMs);
      for (const client of remaining) client.drain();
      await Promise.all(remaining.map((client) => client.closed));
      clearTimeout(deadline);
      timekeeper.stop();
    },
  };
}

async function frontEndHost(options: ProxyOptions, limits: Limits): Promise<FrontEndHost> {
  const { logger, users, tls, openSession } = options;
  const { connections } = limits;
  return {
    logger,
    users,
    siblings: options.siblings,
    get serverSettings() {
      return options.serverSettings();
    },
    tls: tls && (await secureContext(tls, logger)),
    tlsRequired: tls?.required ?? false,
    limits,
    findUser: await userFinder(users, logger),
    openSession: connections > 0 ? limitSessions(openSession, connections) : openSession,
  };
}

const listenFailures: Readonly<Record<string, string>> = {
  EADDRINUSE: 'the port is already in use; stop what is using it, or choose another port',
  EACCES: 'permission denied; ports below 1024 need privileges',
  EADDRNOTAVAIL: 'this machine has no such address',
  ENOTFOUND: 'the host name does not resolve',
};

async function listen(server: Server, { host, port }: ProxyOptions): Promise<void> {
  // Node takes an empty host to mean every interface, which nobody should get by accident.
  if (host === '') throw new ConfigError('the host to listen on is empty');
  try {
    await once(server.listen({ host, port, backlog }), 'listening');
  } catch (cause) {
    const reason = listenFailures[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause);
    throw new ConfigError(`cannot listen on ${host}:${port}: ${reason}`, { cause });
  }
}
