import { once } from 'node:events';
import type { Engine } from '@shardloom/e2e';
import type { Endpoint } from '@shardloom/testkit';
import pg from 'pg';
import copyStreams from 'pg-copy-streams';
import { percentile } from '../tools.ts';
import type { Generator, Run } from './generators.ts';
import { inserts, loaded } from './tables.ts';

interface Loader<Part> {
  send(part: Part): Promise<unknown>;
  close(): unknown;
}

/** 100,000 rows, in statements of 1,000. */
export function multiRowInserts(engine: Engine): Generator {
  const statements = inserts(loaded, 100_000);
  return (endpoint, { clients }) =>
    shareOut(statements, clients, async () => {
      const client = await engine.connect(endpoint);
      return { send: (sql) => client.query(sql), close: () => client.close() };
    });
}

/** 200,000 rows, in eight statements. */
export function copies(): Generator {
  const parts = Array.from({ length: 8 }, (_, part) => copyText(part * 25_000 + 1, 25_000));
  return (endpoint, { clients }) => shareOut(parts, clients, () => openCopier(endpoint));
}

function copyText(firstKey: number, rows: number): Buffer {
  const line = (key: number): string =>
    `${loaded.row(key).replaceAll("'", '').replaceAll(', ', '\t')}\n`;
  return Buffer.from(Array.from({ length: rows }, (_, at) => line(firstKey + at)).join(''));
}

/** What libpq's clients send in one message. */
const copyChunk = 8192;

async function openCopier(endpoint: Endpoint): Promise<Loader<Buffer>> {
  const client = new pg.Client(endpoint);
  await client.connect();
  return {
    send(text) {
      const copy = client.query(copyStreams.from(`COPY ${loaded.name} FROM STDIN`));
      for (let at = 0; at < text.length; at += copyChunk)
        copy.write(text.subarray(at, at + copyChunk));
      return once(copy.end(), 'finish');
    },
    close: () => client.end(),
  };
}

async function shareOut<Part>(
  parts: readonly Part[],
  clients: number,
  open: () => Promise<Loader<Part>>,
): Promise<Run> {
  const loaders = await Promise.all(Array.from({ length: clients }, open));
  const waiting = parts.values();
  const latencies: number[] = [];
  const start = performance.now();
  await Promise.all(
    loaders.map(async (loader) => {
      for (const part of waiting) {
        const sent = performance.now();
        await loader.send(part);
        latencies.push(performance.now() - sent);
      }
    }),
  );
  const perSecond = (1000 * parts.length) / (performance.now() - start);
  for (const loader of loaders) await loader.close();
  return { units: parts.length, perSecond, p99Ms: percentile(latencies, 99) };
}
