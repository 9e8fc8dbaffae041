import { ConfigError } from '@shardloom/spi';
import { jdbcUrl } from '@shardloom/testkit';
import { onTestFinished } from 'vitest';
import { backEnd } from '../src/backend/index.ts';
import { Message } from '../src/wire/message.ts';

export function openDriver(url, { username, password, acquireTimeoutMs = 20_000 } = {}) {
  const mistake = (path, problem) => new ConfigError(`${path.join('.')}: ${problem}`);
  return backEnd.open({ name: 'ds', url, username, password, pool: { acquireTimeoutMs }, mistake });
}

/** A connection that lasts as long as the test. */
export async function connect(endpoint, query = '', defaults = {}) {
  const login = { username: endpoint.user, password: endpoint.password };
  const driver = openDriver(jdbcUrl(endpoint) + query, login);
  const connection = await driver.connect(new Map(Object.entries(defaults)));
  onTestFinished(() => connection.close());
  return connection;
}

/** Reads a result to its end. `cells` are bytes, and `rows` the same as text. */
export async function collect(stream) {
  const batches = [];
  let columns;
  for (;;) {
    const event = await stream.read();
    if (event.kind === 'columns') columns = event.columns;
    if (event.kind === 'rows') batches.push(event);
    if (event.kind !== 'done') continue;
    const cells = batches.flatMap(({ bytes, count }) => {
      const message = new Message(0, bytes, 0, bytes.length);
      return Array.from({ length: count }, () => {
        message.bytes(5);
        return message.list(() => message.value());
      });
    });
    const rows = cells.map((row) => row.map((cell) => cell?.toString() ?? null));
    return { columns, cells, rows, command: event.command, count: event.rows };
  }
}

export const failure = (code) => ({ diagnostic: { code } });
