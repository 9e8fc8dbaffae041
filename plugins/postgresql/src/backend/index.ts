import { messageOf, SqlError } from '@shardloom/spi';
import type { BackEnd, Connection, Settings } from '@shardloom/spi';
import { connectOver } from './connection.ts';
import { dial, sendCancel } from './dial.ts';
import { readEndpoint } from './url.ts';
import type { Endpoint } from './url.ts';

export { connectOver };
export type { Transport } from './link.ts';
export type { Login } from './login.ts';

export const backEnd: BackEnd = {
  dialect: 'postgresql',
  open(config) {
    const endpoint = readEndpoint(config);
    return {
      address: endpoint.address,
      singleSession: false,
      connect: (defaults) => connect(endpoint, defaults, config.pool.acquireTimeoutMs),
      close: () => Promise.resolve(),
    };
  },
};

async function connect(
  endpoint: Endpoint,
  defaults: Settings,
  timeoutMs: number,
): Promise<Connection> {
  const { user, password, database, searchPath } = endpoint;
  const settings =
    searchPath === undefined ? defaults : new Map([['search_path', searchPath], ...defaults]);
  const cancel = (key: Buffer): Promise<void> =>
    dial(endpoint, timeoutMs, (socket) => sendCancel(socket, key));
  try {
    return await dial(endpoint, timeoutMs, (stream) =>
      connectOver({ stream, cancel }, { user, password, database, defaults: settings }),
    );
  } catch (error) {
    if (error instanceof SqlError) throw error;
    // A host with several addresses fails with one error for each, and no message of its own.
    const causes: unknown[] = error instanceof AggregateError ? error.errors : [error];
    const message = `cannot connect to ${endpoint.address}: ${causes.map(messageOf).join('; ')}`;
    throw new SqlError({ code: '08001', message });
  }
}
