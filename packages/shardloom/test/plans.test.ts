import { parseConfig } from '@shardloom/config';
import { createKernel } from '@shardloom/kernel';
import { readAll } from '@shardloom/spi';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { shopConfig, shopStatements } from '../src/demo/shop.ts';
import { standardPlugins, standardStages } from '../src/index.ts';

const statements = [
  'SELECT * FROM t_order WHERE user_id = 7',
  'SELECT t_order.amount FROM t_order WHERE user_id IN (1, 5) OR user_id = 9',
  'SELECT * FROM t_user u JOIN t_order o USING (user_id) WHERE u.user_id = 2',
  'SELECT * FROM t_order a, t_order b WHERE a.user_id = 1 AND b.user_id = 3',
  'SELECT name FROM t_product',
  'SELECT status FROM t_order WHERE user_id IN (1, 2) LIMIT 3',
  'SELECT * FROM t_user WHERE user_id IN (1, 2) ORDER BY 2 DESC, length(city) LIMIT 5 OFFSET 10',
  'SELECT DISTINCT status FROM t_order WHERE user_id IN (1, 2) ORDER BY status',
  'SELECT status, avg(amount), max(created_at) FROM t_order WHERE user_id IN (1, 2) GROUP BY 1 ORDER BY count(*) LIMIT 2',
  'SELECT user_id, round(avg(amount)) FROM t_order WHERE user_id IN (1, 2) GROUP BY user_id HAVING count(*) > 1',
  "INSERT INTO t_user VALUES (21, 'a'), (22, 'b'), (25, 'c') RETURNING name",
  'INSERT INTO t_order (order_id, user_id) VALUES (901, 1), (902, 2)',
  'UPDATE t_product SET price = price + 1',
  'CREATE INDEX by_status ON t_order (status)',
  'ALTER TABLE t_order ADD CONSTRAINT owner FOREIGN KEY (user_id) REFERENCES t_user',
  'TRUNCATE t_order_item, t_product',
];

const federated = [
  'SELECT status FROM t_order GROUP BY status HAVING count(*) > 1',
  'SELECT count(*) FROM (SELECT * FROM t_order ORDER BY amount OFFSET 0) page',
  "SELECT date_trunc('month', created_at), avg(amount) * 2, count(DISTINCT user_id) FROM t_order GROUP BY 1",
  "SELECT i.order_id FROM t_order o JOIN t_order_item i USING (order_id) WHERE o.status = 'new'",
  "SELECT u.name, o.amount FROM t_user u LEFT JOIN t_order o ON o.order_id = u.user_id AND o.amount > 5 AND u.city = 'Oslo' WHERE o.status IS NULL",
  'SELECT o.order_id, u.name FROM t_order o LEFT JOIN t_user u ON u.user_id = o.order_id ORDER BY o.created_at DESC LIMIT 5 OFFSET 10',
  "SELECT v.name FROM (SELECT u.name, u.city FROM t_user u, t_order o, t_order_item i WHERE o.user_id = u.user_id AND i.order_id = o.order_id AND o.amount > 9) v WHERE v.city = 'Oslo'",
  'SELECT name, (SELECT max(amount) FROM t_order WHERE order_id = u.user_id) FROM t_user u WHERE user_id = 3',
  'SELECT name FROM t_product WHERE product_id IN (SELECT user_id FROM t_order GROUP BY user_id HAVING sum(amount) > 100)',
];

const dialect = standardPlugins
  .flatMap(({ services = [] }) => services)
  .find(({ kind, type }) => kind === 'dialect' && type === 'postgresql').service;

let kernel;
let session;
let lines = [];
let parses = 0;

async function run(sql) {
  try {
    const { stream } = await session.execute(session.split(sql)[0], { more: false });
    return (await readAll(stream, dialect)).rows;
  } catch (error) {
    await session.fail();
    throw error;
  } finally {
    await session.endBatch();
  }
}

beforeAll(async () => {
  const files = shopConfig('');
  files['database-shop.yaml'] = files['database-shop.yaml']
    .replace(/pglite:ds_\d/g, 'pglite:memory')
    .replace('file:files', 'file:.');
  const { databases, users, props } = parseConfig(files, '.');
  const stages = {
    ...standardStages,
    parser(dialect) {
      const parser = standardStages.parser(dialect);
      return { ...parser, parse: (sql) => (parses++, parser.parse(sql)) };
    },
    plan(...args) {
      const plan = standardStages.plan(...args);
      lines.push(
        `  ${plan.tier}${plan.tier === 'direct' ? '' : ` ${describeRecipe(plan.recipe)}`}`,
      );
      return plan;
    },
  };
  const info = ({ dataSource, sql }) => dataSource && lines.push(`  ${dataSource}: ${sql}`);
  const logger = { info, warn: info, error: info };
  kernel = await createKernel({
    plugins: standardPlugins,
    stages,
    databases,
    props: { ...props, sqlShow: true },
    logger,
  });
  session = await kernel.openSession({
    database: 'shop',
    user: users[0],
    settings: new Map(),
    onNotice() {},
  });
  for (const sql of shopStatements()) await run(sql);
});

afterAll(async () => {
  await session?.close();
  await kernel?.close();
});

function describeRecipe(recipe) {
  return JSON.stringify(recipe, (key, value) =>
    key === 'collation' ? undefined : value,
  ).replaceAll('"', '');
}

test('plans match the golden file', async () => {
  lines = [];
  for (const sql of statements) {
    lines.push(sql);
    await run(sql).catch(({ message }) => lines.push(`  ${message}`));
    lines.push('');
  }
  const text = lines
    .join('\n')
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'the time')
    .replace(/ +$/gm, '');
  await expect(text).toMatchFileSnapshot('golden/plans.txt');
});

test('federated plans match their golden file', async () => {
  const plans = [];
  for (const sql of federated) {
    // The shards of one fragment differ only in their names.
    const parts = (await run(`PREVIEW ${sql}`)).map(([, line]) =>
      `  ${line}`.replace(/\b(t_[a-z_]+)_\d\b/g, '$1_n').replace(/(?<=\S) +/g, ' '),
    );
    plans.push([sql, ...new Set(parts), ''].join('\n'));
  }
  await expect(plans.join('\n')).toMatchFileSnapshot('golden/federated.txt');
});

test('embedded databases run a federated query, also in a transaction', async () => {
  const joined = 'SELECT count(*) FROM t_order a JOIN t_order b USING (order_id)';
  const [[orders]] = await run('SELECT count(*) FROM t_order');
  expect(await run(joined)).toEqual([[orders]]);
  await run('BEGIN');
  await run('INSERT INTO t_order (order_id, user_id) VALUES (9001, 1), (9001, 2)');
  expect(await run(joined)).toEqual([[String(Number(orders) + 4)]]);
  await run('ROLLBACK');
});

async function parsesOf(sql) {
  const before = parses;
  await run(sql);
  return parses - before;
}

test('a statement is parsed once for all its literals, until DDL', async () => {
  expect(await parsesOf('SELECT name FROM t_user WHERE user_id = 1')).toBe(1);
  expect(await parsesOf('SELECT name FROM t_user WHERE user_id = 22')).toBe(0);
  await run('ALTER TABLE t_user ADD COLUMN age int');
  expect(await parsesOf('SELECT name FROM t_user WHERE user_id = 1')).toBe(1);
});

test('a long list is not cached', async () => {
  const sql = `SELECT name FROM t_user WHERE user_id IN (${Array.from({ length: 300 }, (_, n) => n).join()})`;
  expect([await parsesOf(sql), await parsesOf(sql)]).toEqual([1, 1]);
});
