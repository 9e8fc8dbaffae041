import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';

/** One database and a login to it, in the form that `new pg.Client(endpoint)` takes. */
export interface Endpoint {
  readonly host: string;
  readonly port: number;
  readonly user: string;
  readonly password: string;
  readonly database: string;
}

export const loopback = '127.0.0.1';

/** The `url` of a data source. The login goes beside it, in `username` and `password`. */
export function jdbcUrl({ host, port, database }: Endpoint): string {
  const authority = host.includes(':') ? `[${host}]` : host;
  return `jdbc:postgresql://${authority}:${port}/${encodeURIComponent(database)}`;
}

/** A loopback port that nothing listened on a moment ago. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, loopback);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
