import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import postgres from 'postgres';
import { failure, options, shardloom, step } from './harness.js';
import { numbered, plainSteps } from './plain-sql.js';

const sql = postgres({ ...options, socket: options.stream });
const connection = await sql.reserve();
await plainSteps(async (statement, params) => {
  const rows = await connection.unsafe(numbered(statement), params, { prepare: true });
  return { rows, command: rows.command, count: rows.count };
});
connection.release();

await step('stream', async () => {
  const pages = [];
  for await (const page of sql`SELECT * FROM orders ORDER BY total, id`.cursor(7)) pages.push(page);
  return pages;
});
await step('pipeline', () =>
  sql.begin(async (tx) => {
    await failure(tx.savepoint((inner) => inner`INSERT INTO users ${sql({ id: 1, name: 'x' })}`));
    return Promise.all([
      tx`INSERT INTO users ${sql([{ name: 'a' }, { name: 'b' }])} RETURNING id`,
      ...[1, 2, 4, 5].map((id) => tx`SELECT ref FROM orders WHERE user_id = ${id} ORDER BY id`),
      tx`SELECT name FROM users WHERE id IN ${sql([1, 2, 4])} ORDER BY id`,
      tx`SELECT id FROM orders WHERE user_id = ANY(${[1, 2, 5]}) ORDER BY status, id`,
    ]);
  }),
);
await step('copy', async () => {
  const input = await sql`COPY items (order_id, sku) FROM STDIN`.writable();
  await pipeline(Readable.from(['1\tcopied\n2\tcop', 'ied\n']), input);
  return (await text(await sql`COPY items TO STDOUT`.readable())).split('\n').sort();
});

await sql.end();
await shardloom?.close();
