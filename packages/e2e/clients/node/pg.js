import pg from 'pg';
import Cursor from 'pg-cursor';
import { inTurn, options, shardloom, step } from './harness.js';
import { numbered, plainSteps } from './plain-sql.js';

const pool = new pg.Pool(options);
const client = await pool.connect();

await plainSteps(async (sql, params) => {
  const { command, rowCount, rows } = await client.query(numbered(sql), params);
  return { command, rowCount, rows };
});
await step('stream', async () => {
  const cursor = client.query(new Cursor('SELECT * FROM orders WHERE id > $1 ORDER BY id', [3]));
  const pages = await inTurn(...[4, 4].map((count) => () => cursor.read(count)));
  await cursor.close();
  return pages;
});
await step('arrays', async () => {
  const names = ['one', 'two', 'three'];
  const made = await pool.query(
    'INSERT INTO users (name) SELECT * FROM unnest($1::text[]) RETURNING id',
    [names],
  );
  const text = 'SELECT name FROM users WHERE id = ANY($1) ORDER BY id';
  const values = [made.rows.map(({ id }) => id)];
  return (await pool.query({ name: 'by ids', text, values })).rows;
});

client.release();
await pool.end();
await shardloom?.close();
