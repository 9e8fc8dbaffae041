import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { connectToServer, usedInTime } from '@shardloom/spi';
import type { Endpoint } from './url.ts';

/** Opens a socket and gives it to `use`, which must be done with it in time. */
export function dial<Result>(
  { host, port }: Endpoint,
  timeoutMs: number,
  use: (socket: net.Socket) => Promise<Result>,
): Promise<Result> {
  return usedInTime(connectToServer(host, port), timeoutMs, use);
}

export async function startTls(socket: net.Socket, endpoint: Endpoint): Promise<net.Socket> {
  const { host, tlsMode } = endpoint;
  const options: tls.ConnectionOptions = { socket, host, ca: endpoint.rootCertificate };
  options.rejectUnauthorized = tlsMode === 'verify_ca' || tlsMode === 'verify_identity';
  if (tlsMode !== 'verify_identity') options.checkServerIdentity = () => undefined;
  if (net.isIP(host) === 0) options.servername = host;
  const secured = tls.connect(options);
  await once(secured, 'secureConnect');
  return secured;
}
