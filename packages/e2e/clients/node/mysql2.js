import mysql from 'mysql2/promise';
import { options, pick, shardloom, step } from './harness.js';
import { plainSteps } from './plain-sql.js';

const pool = mysql.createPool(options);
const connection = await pool.getConnection();

await plainSteps(async (sql, params) => {
  const [result] = await (params ? connection.execute(sql, params) : connection.query(sql));
  return Array.isArray(result) ? result : pick(result, 'affectedRows', 'changedRows', 'insertId');
});
await step('stream', () =>
  connection.connection.query('SELECT * FROM orders ORDER BY total, id').stream().toArray(),
);
await step('found rows', async () => {
  const sql = 'SELECT SQL_CALC_FOUND_ROWS * FROM users u JOIN orders o ON o.user_id = u.id';
  const [page] = await connection.query({ sql: `${sql} ORDER BY o.id LIMIT 3`, nestTables: true });
  return [page, (await connection.query('SELECT FOUND_ROWS()'))[0]];
});

connection.release();
await pool.end();
await shardloom?.close();
