import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { failure, flavour, inTurn, isPostgres, options, pick, shardloom, step } from './harness.js';
import * as rows from './rows.js';

// The kit's ES module build cannot load its own dependencies.
const require = createRequire(import.meta.url);
const kit = require('drizzle-kit/api');
const { asc, count, desc, eq, gt, relations, sql } = require('drizzle-orm');
const core = require(`drizzle-orm/${isPostgres ? 'pg' : 'mysql'}-core`);
const driver = `drizzle-orm/${isPostgres ? 'node-postgres' : 'mysql2'}`;

const table = core.pgTable ?? core.mysqlTable;
const int = core.integer ?? core.int;
const id = () => (isPostgres ? core.serial() : int().autoincrement()).primaryKey();
const text = (length) => core.varchar({ length });
const statuses = ['new', 'paid'];
const status = core.pgEnum?.('order_status', statuses);

const countries = table('countries', { code: text(2).primaryKey(), name: text(40) });
const users = table('users', {
  id: id(),
  name: text(40).notNull(),
  country_code: text(2).references(() => countries.code),
});
const ordersWith = (more) =>
  table(
    'orders',
    {
      id: id(),
      user_id: int()
        .notNull()
        .references(() => users.id, { onDelete: 'cascade' }),
      ref: text(20).notNull(),
      total: core.decimal({ precision: 10, scale: 2 }),
      status: (status?.() ?? core.mysqlEnum(statuses)).default('new'),
      ...more,
    },
    (t) => [core.unique().on(t.user_id, t.ref)],
  );
const orders = ordersWith({});
const items = table('items', { id: id(), order_id: int().notNull(), sku: text(20) });
const tables = { countries, users, orders, items, ...(status && { status }) };

const to = (one, target, field, key) => one(target, { fields: [field], references: [key] });
const links = {
  ofUsers: relations(users, ({ one, many }) => ({
    country: to(one, countries, users.country_code, countries.code),
    orders: many(orders),
  })),
  ofOrders: relations(orders, ({ one, many }) => ({
    user: to(one, users, orders.user_id, users.id),
    items: many(items),
  })),
  ofItems: relations(items, ({ one }) => ({ order: to(one, orders, items.order_id, orders.id) })),
};

const client = isPostgres
  ? new (require('pg').Pool)(options)
  : require('mysql2/promise').createPool(options);
const db = require(driver).drizzle({ client, schema: { ...tables, ...links }, mode: 'default' });

const folder = await mkdtemp(join(tmpdir(), 'shardloom-drizzle-'));
await mkdir(join(folder, 'meta'));
const entries = [];
const dialect = isPostgres ? '' : 'MySQL';
const snapshot = kit[`generate${dialect}DrizzleJson`];

/** What `drizzle-kit generate` and then `migrate` do. */
async function migrate(before, after) {
  const script = await kit[`generate${dialect}Migration`](
    await snapshot(before),
    await snapshot(after),
  );
  const tag = String(entries.length);
  entries.push({ tag, when: entries.length + 1, breakpoints: true });
  await writeFile(join(folder, `${tag}.sql`), script.join('--> statement-breakpoint'));
  await writeFile(join(folder, 'meta/_journal.json'), JSON.stringify({ entries }));
  await require(`${driver}/migrator`).migrate(db, { migrationsFolder: folder });
  return script;
}

/** What `drizzle-kit push` would run, having read the database. */
async function push(schema) {
  const { statementsToExecute } = await (isPostgres
    ? kit.pushSchema(schema, db)
    : kit.pushMySQLSchema(schema, db, options.database));
  return statementsToExecute.sort();
}

const withIds = (query) => (isPostgres ? query.returning() : query.$returningId());
const insert = (name, values, on = db) => withIds(on.insert(tables[name]).values(values));
const changed = (result) => result.rowCount ?? result[0].affectedRows;

await step('migrate', () => migrate({}, tables));
await step('introspect', () => push({ ...tables, orders: ordersWith({ note: text(20) }) }));
await step('insert', async () => {
  await db.insert(countries).values(rows.countries());
  return insert('users', rows.firstUser());
});
await step('bulk insert', () =>
  inTurn(...['users', 'orders', 'items'].map((name) => () => insert(name, rows[name]()))),
);
await step('relations', () => {
  // MariaDB cannot run the SQL of relational queries.
  if (flavour === 'mariadb') {
    const joined = db.select().from(users).innerJoin(orders, eq(orders.user_id, users.id));
    return joined.leftJoin(items, eq(items.order_id, orders.id)).orderBy(orders.id, items.id);
  }
  const latest = { orderBy: desc(orders.id), limit: 2, with: { items: { orderBy: items.id } } };
  return Promise.all([
    db.query.users.findMany({
      orderBy: users.id,
      limit: 6,
      with: { country: true, orders: latest },
    }),
    db.query.orders.findFirst({ where: eq(orders.id, 5), with: { user: true } }),
  ]);
});
await step('page', () => {
  const open = eq(orders.status, 'new');
  const sorted = db.select().from(orders).where(open).orderBy(desc(orders.total), asc(orders.id));
  return Promise.all([
    db.$count(orders, open),
    db.select({ count: count() }).from(users),
    sorted.limit(5).offset(3),
  ]);
});
await step('savepoint', async () => {
  await db.transaction(async (tx) => {
    await insert('users', { name: 'kept' }, tx);
    const undone = tx.transaction(async (inner) => {
      await insert('users', [{ name: 'undone' }, { name: 'undone' }], inner);
      inner.rollback();
    });
    await failure(undone);
  });
  return db.select().from(users).where(gt(users.id, 11)).orderBy(users.id);
});
await step('upsert', async () => {
  const query = db.insert(orders).values(rows.upserts());
  const target = [orders.user_id, orders.ref];
  return isPostgres
    ? query.onConflictDoUpdate({ target, set: { total: sql`excluded.total` } }).returning()
    : changed(await query.onDuplicateKeyUpdate({ set: { total: sql`values(${orders.total})` } }));
});
await step('errors', async () =>
  pick((await failure(insert('orders', rows.duplicate()))).cause, 'message', 'code'),
);
await step('update', async () => [
  changed(await db.update(orders).set({ status: 'paid' }).where(eq(orders.id, 8))),
  changed(await db.delete(users).where(eq(users.name, 'user 7'))),
]);
await step('alter', async () => {
  const next = { ...tables, orders: ordersWith({ note: text(20).default('none') }) };
  return [await migrate(tables, next), await push(next)];
});

await rm(folder, { recursive: true });
await client.end();
await shardloom?.close();
