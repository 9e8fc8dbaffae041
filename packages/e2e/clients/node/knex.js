import knex from 'knex';
import { failure, inTurn, isPostgres, options, pick, shardloom, step } from './harness.js';
import * as rows from './rows.js';

const migrations = {
  '1_tables': {
    up: (db) =>
      db.schema
        .createTable('countries', (t) => {
          t.string('code', 2).primary();
          t.string('name', 40).notNullable();
        })
        .createTable('users', (t) => {
          t.increments();
          t.string('name', 40).notNullable().comment('As it is shown');
          t.string('country_code', 2).references('countries.code');
        })
        .createTable('orders', (t) => {
          t.increments();
          t.integer('user_id').unsigned().notNullable().references('users.id').onDelete('CASCADE');
          t.string('ref', 20).notNullable();
          t.decimal('total', 10, 2).notNullable();
          t.enum('status', ['new', 'paid']).defaultTo('new');
          t.unique(['user_id', 'ref']);
        })
        .createTable('items', (t) => {
          t.increments();
          t.integer('order_id').notNullable().index();
          t.string('sku', 20);
        }),
    down: (db) => db.schema.dropTable('items'),
  },
  '2_notes': {
    up: (db) =>
      db.schema
        .alterTable('orders', (t) => t.string('memo').defaultTo('none').index())
        .alterTable('orders', (t) => t.renameColumn('memo', 'note'))
        .alterTable('users', (t) => t.string('name', 80).alter())
        .alterTable('users', (t) => t.dropForeign('country_code'))
        .alterTable('users', (t) => t.dropNullable('name')),
    down: (db) => db.schema.alterTable('orders', (t) => t.dropColumn('note')),
  },
};

const db = knex({
  client: isPostgres ? 'pg' : 'mysql2',
  connection: options,
  migrations: {
    migrationSource: {
      getMigrations: async () => Object.keys(migrations),
      getMigrationName: (name) => name,
      getMigration: async (name) => migrations[name],
    },
  },
});
const returning = (query) => (isPostgres ? query.returning('id') : query);
const insert = (table, values, on = db) => returning(on(table).insert(values));

/** Knex asks for them in no order, and MySQL's varies with its statistics. */
const columnsOf = async (table) =>
  Object.entries(await db(table).columnInfo()).sort(([a], [b]) => a.localeCompare(b));

await step('migrate', () => db.migrate.up());
await step('introspect', () =>
  inTurn(
    () => columnsOf('orders'),
    () => db.schema.hasTable('orders'),
    () => db.schema.hasTable('orders_0'),
    () => db.schema.hasColumn('users', 'name'),
  ),
);
await step('insert', async () => {
  await db('countries').insert(rows.countries());
  return insert('users', rows.firstUser());
});
await step('bulk insert', () =>
  inTurn(
    () => insert('users', rows.users()),
    () => returning(db.batchInsert('orders', rows.orders(), 12)),
    () => insert('items', rows.items()),
  ),
);
await step('relations', () =>
  db('users as u')
    .join('orders as o', 'o.user_id', 'u.id')
    .leftJoin('items as i', 'i.order_id', 'o.id')
    .whereIn('u.country_code', db('countries').select('code').where('name', 'Germany'))
    .groupBy('u.id', 'u.name')
    .select('u.name')
    .countDistinct({ orders: 'o.id', skus: 'i.sku' })
    .orderBy('u.id'),
);
await step('page', () => {
  const open = () => db('orders').where({ status: 'new' });
  const sorted = () => open().orderBy([{ column: 'total', order: 'desc' }, 'id']);
  return Promise.all([open().count(), sorted().limit(5).offset(3), sorted().offset(17)]);
});
await step('savepoint', async () => {
  await db.transaction(async (tx) => {
    await insert('users', { name: 'kept' }, tx);
    const undone = tx.transaction(async (inner) => {
      await insert('users', [{ name: 'undone' }, { name: 'undone' }], inner);
      throw new Error('undo');
    });
    await failure(undone);
    await tx('users').where('id', '>', 11).forUpdate();
  });
  return db('users').where('id', '>', 11).orderBy('id');
});
await step('upsert', () =>
  insert('orders', rows.upserts()).onConflict(['user_id', 'ref']).merge(['total']),
);
await step('errors', async () =>
  pick(await failure(insert('orders', rows.duplicate())), 'message', 'code', 'constraint'),
);
await step('update', () =>
  inTurn(
    () => db('orders').where({ id: 7 }).increment('total', 1),
    () =>
      db('items')
        .whereIn('order_id', db('orders').select('id').where({ user_id: 4 }))
        .del(),
  ),
);
await step('cancel', async () => {
  const slow = db('users').whereRaw(isPostgres ? 'pg_sleep(2) IS NULL' : 'sleep(2)');
  return (await failure(slow.timeout(200, { cancel: true }))).message;
});
await step('alter', () =>
  inTurn(
    () => db.migrate.latest(),
    () => columnsOf('orders'),
    () => db.migrate.down(),
    () => columnsOf('users'),
  ),
);

await db.destroy();
await shardloom?.close();
