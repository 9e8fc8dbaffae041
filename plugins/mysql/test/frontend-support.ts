import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { parse } from '@shardloom/parser';
import { defaultLimits, SqlError } from '@shardloom/spi';
import { mysqlJdbcUrl } from '@shardloom/testkit';
import { backEnd } from '../src/backend/index.ts';
import { frontEnd } from '../src/frontend/index.ts';
import { authPlugin, capability } from '../src/wire/codes.ts';
import { Framer } from '../src/wire/framer.ts';
import { readGreeting, writeHandshakeResponse } from '../src/wire/handshake.ts';
import { scramble } from '../src/wire/passwords.ts';
import { Writer } from '../src/wire/writer.ts';

export const password = 'sécret';

/** A front end on a loopback port. */
export async function listen(given) {
  const faults = [];
  const host = {
    logger: { error: (fields) => faults.push(fields) },
    findUser: (name) => given.users.find((user) => user.name === name),
    limits: defaultLimits,
    ...given,
  };
  const accept = frontEnd.start(host);
  const clients = [];
  const sockets = [];
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.push(socket);
    clients.push(accept(socket, '127.0.0.1', { enter() {} }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    login: { host: '127.0.0.1', port: server.address().port, user: given.users[0].name, password },
    faults,
    clients,
    sockets,
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      await Promise.all(clients.map((client) => client.closed));
    },
  };
}

/** A host whose every session is a connection of its own to one real database. */
export async function passingThrough(endpoint) {
  const driver = backEnd.open({
    url: mysqlJdbcUrl(endpoint),
    username: endpoint.user,
    password: endpoint.password,
    pool: { acquireTimeoutMs: 10_000 },
  });
  const first = await driver.connect(new Map());
  first.close();
  const { serverSettings } = first;
  const openSession = async (options) => sessionOn(await driver.connect(new Map()), options);
  return { serverSettings, openSession };
}

function sessionOn(connection, { database, settings, onNotice }) {
  const session = {
    serverSettings: connection.serverSettings,
    settings,
    database,
    get transaction() {
      return connection.inTransaction ? 'open' : 'none';
    },
    get broken() {
      return connection.closed;
    },
    use(name) {
      if (name !== 'shop') throw new SqlError({ code: '3D000', message: '', schema: name });
      session.database = name;
    },
    first(text) {
      const [, sql, rest] = /^([^;]*);?(.*)$/s.exec(text);
      return { statement: { sql }, rest: rest.trim() ? rest : undefined };
    },
    async prepare(sql) {
      if (!isOwn(sql)) return { statement: { sql }, ...(await connection.describe({ sql }, [])) };
      return { statement: { sql }, parameterTypes: sql.match(/\?/g)?.map(() => 0) ?? [] };
    },
    async execute({ sql }, { parameters, suspendable }) {
      if (isOwn(sql)) {
        return { kind: 'connection', statement: parse(sql, { dialect: 'mysql' }).statements[0] };
      }
      const request = { sql, parameters, onNotice, flow: suspendable ? 'buffer' : 'stream' };
      const [, file] = /^LOAD DATA LOCAL INFILE '(.*?)'/.exec(sql) ?? [];
      if (file) return { kind: 'load', shape: { file }, sink: connection.load(request) };
      const [, name, literal] = /^\s*SET (\w+) = (.*)$/.exec(sql) ?? [];
      if (name) session.settings = new Map([...session.settings, [name, literal]]);
      const tableless = !/\b(FROM|INTO)\b/.test(sql);
      return {
        kind: 'result',
        stream: connection.run(request),
        tableless,
        last: /RELEASE/.test(sql),
      };
    },
    fail: () => connection.interrupt(),
    endBatch: () => undefined,
    cancel: () => void connection.cancel(),
    close: async () => connection.close(),
  };
  return session;
}

function isOwn(sql) {
  return /^\s*(USE|KILL|SHOW (COUNT|WARNINGS|ERRORS))\b/.test(sql);
}

/** A client for what drivers never send. `read` gives nothing once the server has hung up. */
export async function dialRaw({ host, port }) {
  const socket = connect({ host, port, noDelay: true });
  const chunks = socket[Symbol.asyncIterator]();
  const framer = new Framer(Infinity);
  const out = new Writer();
  async function read() {
    out.flush(socket);
    for (;;) {
      const packet = framer.next();
      if (packet !== undefined) return packet;
      const { value } = await chunks.next().catch(() => ({}));
      if (value === undefined) return undefined;
      framer.push(value);
    }
  }
  return { socket, out, read, greeting: readGreeting(await read()) };
}

export async function logInRaw(login, extra = 0) {
  const raw = await dialRaw(login);
  const { protocol41, secureConnection, pluginAuth, connectWithDb, transactions } = capability;
  raw.out.sequence = 1;
  writeHandshakeResponse(raw.out, {
    capabilities: protocol41 | secureConnection | pluginAuth | connectWithDb | transactions | extra,
    maxPacket: 0,
    collation: 45,
    user: Buffer.from(login.user),
    authResponse: scramble(authPlugin.native, login.password, raw.greeting.nonce),
    database: Buffer.from('shop'),
    plugin: authPlugin.native,
    attributes: new Map(),
  });
  // MySQL switches to the plugin that the client has named already.
  if ((await raw.read()).first === 0xfe) {
    raw.out.sequence = 3;
    raw.out.packet(scramble(authPlugin.native, login.password, raw.greeting.nonce));
    await raw.read();
  }
  return raw;
}
