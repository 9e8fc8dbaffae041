import type { Socket } from 'node:net';
import { messageOf, SqlError } from '@shardloom/spi';
import type { BackEnd, Connection, Settings } from '@shardloom/spi';
import { atLogin } from './assumed.ts';
import { ColumnCache } from './column-cache.ts';
import type { Context } from './commands.ts';
import { ServerConnection } from './connection.ts';
import { dial } from './dial.ts';
import { Link } from './link.ts';
import { logIn } from './login.ts';
import { TextQuery } from './lookups.ts';
import { foundRows, setUp } from './setup.ts';
import { StatementCache } from './statement-cache.ts';
import { readEndpoint } from './url.ts';
import type { Endpoint } from './url.ts';

/** What the connections of one data source share. */
interface Source {
  readonly endpoint: Endpoint;
  readonly timeoutMs: number;
  readonly columns: ColumnCache;
  readonly neighbours: Set<StatementCache>;
}

/** Several data sources are often databases of one server, and share its limit on statements. */
const cachesByServer = new Map<string, Set<StatementCache>>();

export const backEnd: BackEnd = {
  dialect: 'mysql',
  open(config) {
    const endpoint = readEndpoint(config);
    const server = `${endpoint.host}:${endpoint.port}`;
    const neighbours = cachesByServer.get(server) ?? new Set();
    cachesByServer.set(server, neighbours);
    const timeoutMs = config.pool.acquireTimeoutMs;
    const source = { endpoint, timeoutMs, columns: new ColumnCache(), neighbours };
    const plain: Source = { ...source, endpoint: { ...endpoint, tlsMode: 'disabled' } };
    return {
      address: endpoint.address,
      singleSession: false,
      connect: (defaults) =>
        endpoint.triesPlain
          ? connect(plain, defaults).catch(orWithTls(source, defaults))
          : connect(source, defaults),
      close: () => Promise.resolve(),
    };
  },
};

/** The server, or the user's account, may insist on TLS. */
function orWithTls(source: Source, defaults: Settings): (error: unknown) => Promise<Connection> {
  return (error) => {
    const errno = error instanceof SqlError ? error.diagnostic.extra?.errno : undefined;
    if (errno === '1045' || errno === '3159' || !source.endpoint.mayAskForKey)
      return connect(source, defaults);
    throw error;
  };
}

async function connect(source: Source, defaults: Settings): Promise<Connection> {
  const { endpoint, timeoutMs } = source;
  try {
    return await dial(endpoint, timeoutMs, async (plain) => {
      const { socket, greeting } = await logIn(plain, endpoint, defaults.get(foundRows) === '1');
      const context = contextOver(socket, source);
      const settings = await setUp(context, greeting, defaults);
      const maxPacket = Number(settings.get('max_allowed_packet'));
      const kill = (): Promise<void> => killQuery(source, greeting.connectionId);
      return new ServerConnection({ ...context, maxPacket }, settings, greeting.connectionId, kill);
    });
  } catch (error) {
    if (error instanceof SqlError) throw error;
    // When a host has several addresses, the error that gathers theirs says nothing itself.
    const cause =
      error instanceof AggregateError ? error.errors.map(messageOf).join('; ') : messageOf(error);
    throw new SqlError({
      code: '08001',
      message: `cannot connect to ${endpoint.address}: ${cause}`,
    });
  }
}

function killQuery(source: Source, connectionId: number): Promise<void> {
  return dial(source.endpoint, source.timeoutMs, async (plain) => {
    const context = contextOver((await logIn(plain, source.endpoint, false)).socket, source);
    await new TextQuery(context, { sql: `KILL QUERY ${connectionId}` }).result();
    context.link.close();
  });
}

function contextOver(socket: Socket, { columns, neighbours }: Source): Context {
  const link = new Link(socket);
  const statements = new StatementCache(link, neighbours);
  neighbours.add(statements);
  socket.once('close', () => neighbours.delete(statements));
  return { link, statements, columns, assumed: atLogin, maxPacket: Infinity };
}
