import { Kysely, Migrator, MysqlDialect, PostgresDialect, sql } from 'kysely';
import mysql from 'mysql2';
import pg from 'pg';
import Cursor from 'pg-cursor';
import { failure, flavour, inTurn, isPostgres, options, pick, shardloom, step } from './harness.js';
import * as rows from './rows.js';

const db = new Kysely({
  dialect: isPostgres
    ? new PostgresDialect({ pool: new pg.Pool(options), cursor: Cursor })
    : new MysqlDialect({ pool: mysql.createPool(options) }),
});

const required = (column) => column.notNull();
const numbered = (schema, table) =>
  schema
    .createTable(table)
    .addColumn('id', 'integer', (id) =>
      (isPostgres ? id.generatedAlwaysAsIdentity() : id.autoIncrement()).primaryKey(),
    );
const migrations = {
  '1_tables': {
    async up({ schema }) {
      await schema
        .createTable('countries')
        .addColumn('code', 'varchar(2)', (code) => code.primaryKey())
        .addColumn('name', 'varchar(40)')
        .execute();
      await numbered(schema, 'users')
        .addColumn('name', 'varchar(40)', required)
        .addColumn('country_code', 'varchar(2)', (code) => code.references('countries.code'))
        .execute();
      await numbered(schema, 'orders')
        .addColumn('user_id', 'integer', required)
        .addColumn('ref', 'varchar(20)', required)
        .addColumn('total', 'decimal(10, 2)')
        .addColumn('status', 'varchar(8)', (status) => status.defaultTo('new'))
        .addUniqueConstraint('orders_ref', ['user_id', 'ref'])
        .addForeignKeyConstraint('orders_user', ['user_id'], 'users', ['id'])
        .execute();
      await numbered(schema, 'items')
        .addColumn('order_id', 'integer', required)
        .addColumn('sku', 'varchar(20)')
        .execute();
    },
  },
  '2_notes': {
    async up({ schema }) {
      await schema.alterTable('orders').addColumn('note', 'varchar(20)').execute();
      await schema.createIndex('orders_note').on('orders').column('note').execute();
      await schema.alterTable('orders').dropConstraint('orders_user').execute();
    },
    down: ({ schema }) => schema.alterTable('orders').dropColumn('note').execute(),
  },
};
const migrator = new Migrator({ db, provider: { getMigrations: async () => migrations } });
async function migrate(how) {
  const { error, results } = await migrator[how]();
  if (error) throw error;
  return results;
}
function insert(table, values, on = db) {
  const query = on.insertInto(table).values(values);
  return isPostgres ? query.returning('id') : query;
}

await step('migrate', () => migrate('migrateUp'));
await step('introspect', () => db.introspection.getTables());
await step('insert', async () => {
  await db.insertInto('countries').values(rows.countries()).execute();
  return insert('users', rows.firstUser()).execute();
});
await step('bulk insert', () =>
  inTurn(...['users', 'orders', 'items'].map((name) => () => insert(name, rows[name]()).execute())),
);
await step('relations', async () => {
  const users = db.selectFrom('users').select(['id', 'name']).orderBy('id');
  const own = (eb) => eb.selectFrom('orders').whereRef('orders.user_id', '=', 'users.id');
  // MariaDB cannot run the JSON helpers' SQL.
  if (flavour === 'mariadb')
    return users.select((eb) => own(eb).select(eb.fn.max('total').as('top')).as('top')).execute();
  const json = await import(`kysely/helpers/${isPostgres ? 'postgres' : 'mysql'}`);
  const items = (eb) =>
    eb.selectFrom('items').select('sku').whereRef('order_id', '=', 'orders.id').orderBy('id');
  const orders = (eb) =>
    own(eb)
      .select(['ref', 'total', (inner) => json.jsonArrayFrom(items(inner).limit(9)).as('items')])
      .orderBy('id')
      .limit(2);
  const country = (eb) =>
    eb.selectFrom('countries').select('name').whereRef('code', '=', 'users.country_code');
  return users
    .select((eb) => [
      json.jsonArrayFrom(orders(eb)).as('orders'),
      json.jsonObjectFrom(country(eb)).as('country'),
    ])
    .execute();
});
await step('page', () => {
  const open = db.selectFrom('orders').where('status', '=', 'new');
  return Promise.all([
    open.select(db.fn.countAll().as('count')).execute(),
    open.selectAll().orderBy('total', 'desc').orderBy('id').limit(5).offset(3).execute(),
  ]);
});
await step('savepoint', async () => {
  const tx = await db.startTransaction().setIsolationLevel('read committed').execute();
  await insert('users', { name: 'kept' }, tx).execute();
  const inner = await tx.savepoint('s').execute();
  await insert('users', [{ name: 'undone' }, { name: 'undone' }], inner).execute();
  await inner.rollbackToSavepoint('s').execute();
  await tx.commit().execute();
  return db.selectFrom('users').selectAll().where('id', '>', 11).orderBy('id').execute();
});
await step('upsert', () => {
  const query = insert('orders', rows.upserts());
  const merge = (on) => on.columns(['user_id', 'ref']).doUpdateSet({ total: sql`excluded.total` });
  return (
    isPostgres ? query.onConflict(merge) : query.onDuplicateKeyUpdate({ total: sql`values(total)` })
  ).execute();
});
await step('errors', async () =>
  pick(await failure(insert('orders', rows.duplicate()).execute()), 'message', 'code'),
);
await step('update', () =>
  inTurn(
    () => db.updateTable('orders').set({ status: 'paid' }).where('id', '<', 7).execute(),
    () => db.deleteFrom('items').where('sku', '=', 's1').execute(),
  ),
);
await step('stream', async () => {
  const seen = [];
  for await (const row of db.selectFrom('orders').selectAll().orderBy('id').stream(7))
    seen.push(row);
  return seen;
});
await step('alter', () =>
  inTurn(
    () => migrate('migrateToLatest'),
    () => db.introspection.getTables(),
    () => migrate('migrateDown'),
  ),
);

await db.destroy();
await shardloom?.close();
