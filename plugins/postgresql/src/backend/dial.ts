import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { connectToServer, usedInTime } from '@shardloom/spi';
import { opening, untyped } from '../wire/codes.ts';
import { Writer } from '../wire/writer.ts';
import type { Endpoint } from './url.ts';

/** Opens a socket, with TLS if the endpoint wants it, and gives it to `use`, all within a time. */
export function dial<Result>(
  endpoint: Endpoint,
  timeoutMs: number,
  use: (socket: net.Socket) => Promise<Result>,
): Promise<Result> {
  const socket = connectToServer(endpoint.host, endpoint.port);
  return usedInTime(socket, timeoutMs, () => secure(socket, endpoint).then(use));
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
