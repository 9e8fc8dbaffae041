import { randomInt } from 'node:crypto';
import { fourShards, type Client } from '@shardloom/e2e';

const accounts = 2000;

export const crowdRules = fourShards([{ name: 'account', column: 'id' }]);

export const crowdTables = [
  'CREATE TABLE account (id int PRIMARY KEY, branch int, balance int)',
  `INSERT INTO account VALUES ${Array.from({ length: accounts }, (_, id) => `(${id}, ${id % 10}, 0)`).join()}`,
];

export const point = (): string => `SELECT balance FROM account WHERE id = ${randomInt(accounts)}`;

/** One action of a busy client. Between them they pass through every tier, and overflow the plan cache. */
export async function act(client: Client): Promise<unknown> {
  const [draw, low] = [randomInt(100), randomInt(accounts - 100)];
  const some = `FROM account WHERE id BETWEEN ${low} AND ${low + 40}`;
  if (draw < 70) return client.query(point());
  if (draw < 78) return client.query(`SELECT id, balance ${some} ORDER BY balance, id LIMIT 10`);
  if (draw < 82) return client.query(`SELECT branch, sum(balance) ${some} GROUP BY branch`);
  if (draw < 83) return client.query(`SELECT id, rank() OVER (ORDER BY balance) ${some}`);
  if (draw < 91) return client.query(point().replace(' FROM', ` AS b${randomInt(2 ** 40)} FROM`));
  if (draw < 93) return mustFail(client.query(point().replace('balance', 'absent')));
  await client.query('BEGIN');
  // Rows are locked in one order, so there is no deadlock.
  await client.query(`UPDATE account SET balance = balance - 1 WHERE id = ${low}`);
  await client.query(
    `UPDATE account SET balance = balance + 1 WHERE id = ${low + randomInt(1, 99)}`,
  );
  return client.query('COMMIT');
}

function mustFail(query: Promise<unknown>): Promise<void> {
  return query.then(
    () => Promise.reject(new Error('a column that does not exist has been read')),
    (error: unknown) => {
      if (!String(error).includes('absent')) throw error;
    },
  );
}
