import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { opening, untyped } from '../wire/codes.ts';
import { Writer } from '../wire/writer.ts';
import type { Endpoint } from './url.ts';

const keepAliveDelayMs = 30_000;
/** Shared by all sockets, since each read is copied out before the next begins. */
const scratch = Buffer.allocUnsafe(64 * 1024);

/** Opens a socket, with TLS if the endpoint wants it, and gives it to `use`, all within a time. */
export async function dial<Result>(
  endpoint: Endpoint,
  timeoutMs: number,
  use: (socket: net.Socket) => Promise<Result>,
): Promise<Result> {
  const socket: net.Socket = net.connect({
    host: endpoint.host,
    port: endpoint.port,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: keepAliveDelayMs,
    // This spares each read a 64 KB allocation and the trip through the stream's own buffer.
    onread: {
      buffer: scratch,
      callback(length) {
        const chunk = Buffer.allocUnsafe(length);
        scratch.copy(chunk, 0, 0, length);
        socket.emit('data', chunk);
        return true;
      },
    },
  });
  let timer: NodeJS.Timeout | undefined;
  const failure = new Promise<never>((_, reject) => {
    socket.on('error', reject);
    timer = setTimeout(() => reject(new Error(`no answer within ${timeoutMs} ms`)), timeoutMs);
  });
  try {
    return await Promise.race([secure(socket, endpoint).then(use), failure]);
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** The server closes the socket once it has signalled the process that the key names. */
export async function sendCancel(socket: net.Socket, key: Buffer): Promise<void> {
  const out = new Writer();
  out.begin(untyped).int32(opening.cancel).bytes(key).end();
  out.flush(socket);
  await once(socket.resume(), 'close');
}

async function secure(socket: net.Socket, endpoint: Endpoint): Promise<net.Socket> {
  const { host, tlsMode, rootCertificate } = endpoint;
  await once(socket, 'connect');
  if (tlsMode === 'disable') return socket;

  const optional = tlsMode === 'allow' || tlsMode === 'prefer';
  const answer = await askForTls(socket);
  if (answer === 'N' && optional) return socket;
  if (answer === 'N') throw new Error(`the server has no TLS, and sslmode is ${tlsMode}`);
  // Anything after the one letter would be plain text posing as part of the secure stream.
  if (answer !== 'S') throw new Error('the server does not speak the PostgreSQL protocol');

  const secured = tls.connect({
    socket,
    host,
    ca: rootCertificate,
    // As in libpq, naming a root certificate turns `require` into `verify-ca`.
    rejectUnauthorized: tlsMode === 'require' ? rootCertificate !== undefined : !optional,
    ...(net.isIP(host) === 0 && { servername: host }),
    ...(tlsMode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  });
  await once(secured, 'secureConnect');
  return secured;
}

function askForTls(socket: net.Socket): Promise<string> {
  const out = new Writer();
  out.begin(untyped).int32(opening.tls).end();
  out.flush(socket);
  return new Promise((resolve, reject) => {
    socket.once('data', (answer: Buffer) => resolve(answer.toString('latin1')));
    socket.once('close', () => reject(new Error('the server closed the connection')));
  });
}
