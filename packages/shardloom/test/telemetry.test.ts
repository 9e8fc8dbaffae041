import { once } from 'node:events';
import { createServer } from 'node:http';
import { parseConfig } from '@shardloom/config';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../src/serve.ts';

async function start(telemetry) {
  const logged = [];
  const keep = (fields, message) => logged.push({ ...fields, message });
  const files = {
    'global.yaml': JSON.stringify({
      authority: { users: [{ user: 'u', password: 'p' }] },
      telemetry,
    }),
    'database-d.yaml': 'databaseName: d\ndataSources: { here: { url: "file:." } }',
  };
  const configuration = parseConfig(files, import.meta.dirname);
  const logger = { info: keep, warn: keep, error: keep };
  return { logged, server: await serve({ configuration, logger, host: '127.0.0.1', port: 0 }) };
}

/** Holds a port, and refuses whatever is sent to it. */
async function startRefuser() {
  const server = createServer((_, response) => response.writeHead(401).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}

test.each([
  [{ slowQuerySecond: 1 }, /telemetry\.slowQuerySecond: unknown key.*slowQuerySeconds/],
  [{ http: {} }, /telemetry\.http\.port: is required/],
  [{ traces: { endpoint: 'u:hush@collector' } }, /telemetry\.traces\.endpoint: expected a URL/],
  [
    { traces: { endpoint: 'http://127.0.0.1', headers: { key: 'hush\n' } } },
    /headers\.key: cannot be sent/,
  ],
])('names the mistake in %j, and no secret', async (telemetry, message) => {
  const error = await start(telemetry).catch((error) => error);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('hush');
});

test('does not start on a port that is taken', async () => {
  await expect(start({ http: { port: await startRefuser() } })).rejects.toThrow(
    /telemetry\.http\.port: .*EADDRINUSE/,
  );
});

test('serves on, and warns once, while spans are refused', async () => {
  const endpoint = `http://u:hush@127.0.0.1:${await startRefuser()}/v1/traces`;
  const { server, logged } = await start({ traces: { endpoint } });
  const client = new pg.Client({ ...server.address, user: 'u', password: 'p', database: 'd' });
  await client.connect();
  await client.query('BEGIN');
  const warnings = () => logged.filter(({ message }) => message === 'spans cannot be exported');
  await expect.poll(warnings, { timeout: 20_000 }).toHaveLength(1);
  expect((await client.query('COMMIT')).command).toBe('COMMIT');
  await client.end();
  await server.close();
  expect(warnings()).toHaveLength(1);
  expect(JSON.stringify(logged)).not.toContain('hush');
});
