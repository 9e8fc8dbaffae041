import { DataSource, EntitySchema, MoreThan, TableColumn, TableIndex } from 'typeorm';
import { failure, flavour, inTurn, isPostgres, options, pick, shardloom, step } from './harness.js';
import * as rows from './rows.js';

const id = { type: 'int', primary: true, generated: true };
const text = (length, more) => ({ type: 'varchar', length, ...more });
const parent = (target, name, more) => ({
  type: 'many-to-one',
  target,
  joinColumn: { name },
  ...more,
});
const children = (target, inverseSide) => ({ type: 'one-to-many', target, inverseSide });
const entities = [
  { name: 'countries', columns: { code: text(2, { primary: true }), name: text(40) } },
  {
    name: 'users',
    columns: { id, name: text(40), country_code: text(2, { nullable: true }) },
    relations: { country: parent('countries', 'country_code'), orders: children('orders', 'user') },
  },
  {
    name: 'orders',
    columns: {
      id,
      user_id: { type: 'int' },
      ref: text(20),
      total: { type: 'decimal', precision: 10, scale: 2 },
      status: { type: 'enum', enum: ['new', 'paid'], default: 'new' },
    },
    uniques: [{ columns: ['user_id', 'ref'] }],
    relations: {
      user: parent('users', 'user_id', { onDelete: 'CASCADE' }),
      items: children('items', 'order'),
    },
  },
  {
    name: 'items',
    columns: { id, order_id: { type: 'int' }, sku: text(20) },
    relations: { order: parent('orders', 'order_id', { createForeignKeyConstraints: false }) },
  },
].map((entity) => new EntitySchema(entity));

class Notes1700000000000 {
  async up(runner) {
    const column = (length) => new TableColumn({ name: 'memo', ...text(length), isNullable: true });
    await runner.addColumn('orders', column('20'));
    await runner.changeColumn('orders', 'memo', column('30'));
    await runner.createIndex('orders', new TableIndex({ columnNames: ['memo'] }));
    await runner.renameColumn('orders', 'memo', 'note');
  }

  down(runner) {
    return runner.dropColumn('orders', 'note');
  }
}

const db = await new DataSource({
  ...pick(options, 'host', 'port', 'password', 'database'),
  username: options.user,
  type: isPostgres ? 'postgres' : flavour,
  extra: { stream: options.stream },
  entities,
  migrations: [Notes1700000000000],
}).initialize();
const [countries, users, orders, items] = entities.map((entity) => db.getRepository(entity));

const byName = (a, b) => a.name.localeCompare(b.name);
async function describe() {
  const runner = db.createQueryRunner();
  const tables = await runner.getTables(['users', 'orders']).finally(() => runner.release());
  // MySQL 8 lists them in no fixed order.
  for (const { columns } of tables) columns.sort(byName);
  const { upQueries } = await db.driver.createSchemaBuilder().log();
  return [tables.sort(byName), upQueries];
}

await step('migrate', () => db.synchronize());
await step('introspect', describe);
await step('insert', async () => {
  await countries.save(rows.countries());
  return users.save(rows.firstUser());
});
await step('bulk insert', () =>
  inTurn(
    () => users.save(rows.users()),
    async () => (await orders.insert(rows.orders())).generatedMaps,
    () => items.save(rows.items(), { chunk: 15 }),
  ),
);
await step('relations', () => {
  const relations = { country: true, orders: { items: true } };
  const order = { id: 'ASC', orders: { id: 'ASC', items: { id: 'ASC' } } };
  return inTurn(
    () => users.find({ relations, order }),
    () => orders.findOne({ where: { id: 5 }, relations: { user: true } }),
    () => orders.find({ relations: ['user'], relationLoadStrategy: 'query', order: { id: 'ASC' } }),
  );
});
await step('page', () =>
  orders.findAndCount({
    where: { status: 'new' },
    relations: { user: { country: true } },
    order: { user: { name: 'ASC' }, id: 'DESC' },
    take: 5,
    skip: 3,
  }),
);
await step('savepoint', async () => {
  await db.transaction('REPEATABLE READ', async (manager) => {
    await manager.save('users', { name: 'kept' });
    const undone = manager.transaction(async (inner) => {
      await inner.save('users', [{ name: 'undone' }, { name: 'undone' }]);
      throw new Error('undo');
    });
    await failure(undone);
    await manager.findOne('orders', { where: { id: 3 }, lock: { mode: 'pessimistic_write' } });
  });
  return users.find({ where: { id: MoreThan(11) }, order: { id: 'ASC' } });
});
await step('upsert', () =>
  inTurn(
    async () => (await users.upsert({ id: 2, name: 'renamed' }, ['id'])).identifiers,
    async () => (await orders.upsert(rows.upserts(), ['user_id', 'ref'])).identifiers,
  ),
);
await step('errors', async () =>
  pick(await failure(orders.insert(rows.duplicate())), 'message', 'code', 'constraint'),
);
await step('update', () =>
  inTurn(
    async () => orders.save({ ...(await orders.findOneBy({ id: 7 })), user_id: 12 }),
    async () => (await orders.increment({ id: 8 }, 'total', 1)).affected,
    async () => users.remove(await users.findBy({ name: 'user 7' })),
  ),
);
await step('alter', () =>
  inTurn(
    async () => (await db.runMigrations()).map(({ name }) => name),
    describe,
    () => db.undoLastMigration(),
    () => db.synchronize(),
  ),
);

await db.destroy();
await shardloom?.close();
