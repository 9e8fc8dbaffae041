import { PrismaMariaDb } from '@prisma/adapter-mariadb';
import { PrismaPg } from '@prisma/adapter-pg';
import { failure, inTurn, isPostgres, options, schema, shardloom, step } from './harness.js';
import * as rows from './rows.js';

const { PrismaClient } = await import(
  `../prisma/dist/${isPostgres ? 'postgresql' : 'mysql'}/client/index.js`
);
const db = new PrismaClient({
  errorFormat: 'minimal',
  adapter: isPostgres
    ? new PrismaPg(options)
    : new PrismaMariaDb({ ...options, allowPublicKeyRetrieval: true }),
});
const byId = { orderBy: { id: 'asc' } };

// Prisma Migrate is a native program that npm does not carry.
for (const sql of schema) await db.$executeRawUnsafe(sql);

await step('insert', async () => {
  await db.countries.createMany({ data: rows.countries() });
  return db.users.create({ data: rows.firstUser() });
});
await step('bulk insert', () => {
  const method = isPostgres ? 'createManyAndReturn' : 'createMany';
  return inTurn(
    ...['users', 'orders', 'items'].map((name) => () => db[name][method]({ data: rows[name]() })),
  );
});
await step('relations', () => {
  const orders = { ...byId, take: 2, include: { items: byId } };
  const include = { country: true, orders, _count: { select: { orders: true } } };
  const where = { orders: { some: { status: 'paid', items: { none: { sku: 's9' } } } } };
  // Prisma's other adapter offers joins on neither server.
  const strategies = isPostgres ? ['query', 'join'] : ['query'];
  return Promise.all(
    strategies.map((relationLoadStrategy) =>
      db.users.findMany({ ...byId, where, include, relationLoadStrategy }),
    ),
  );
});
await step('page', () => {
  const open = { where: { status: 'new' } };
  const sorted = { ...open, orderBy: [{ total: 'desc' }, { id: 'asc' }], take: 5 };
  return db.$transaction([
    db.orders.count(open),
    db.orders.findMany({ ...sorted, skip: 3 }),
    db.orders.findMany({ ...sorted, cursor: { id: 9 }, skip: 1 }),
    db.orders.aggregate({ ...open, _sum: { total: true }, _avg: { total: true } }),
    db.orders.groupBy({ by: 'status', _count: true, orderBy: { status: 'asc' } }),
  ]);
});
await step('savepoint', async () => {
  await db.$transaction(
    async (tx) => {
      const orders = { create: { ref: 'nested', total: 5, items: { create: { sku: 'nested' } } } };
      await tx.users.create({ data: { name: 'kept', orders } });
      await tx.$executeRaw`SAVEPOINT s`;
      await tx.users.createMany({ data: [{ name: 'undone' }, { name: 'undone' }] });
      await tx.$executeRaw`ROLLBACK TO SAVEPOINT s`;
    },
    { timeout: 60_000, maxWait: 60_000 },
  );
  return db.users.findMany({ ...byId, where: { id: { gt: 11 } } });
});
await step('upsert', () =>
  inTurn(
    ...rows.upserts().map((create) => {
      const { user_id, ref, total } = create;
      const where = { user_id_ref: { user_id, ref } };
      return () => db.orders.upsert({ where, create, update: { total } });
    }),
    () => db.orders.createMany({ data: rows.upserts(), skipDuplicates: true }),
  ),
);
await step('errors', async () => {
  const { code, meta } = await failure(db.orders.create({ data: rows.duplicate() }));
  return { code, meta };
});
await step('update', () =>
  inTurn(
    () => db.orders.update({ where: { id: 7 }, data: { user: { connect: { id: 12 } } } }),
    () =>
      db.orders.updateMany({
        where: { user: { country_code: 'jp' } },
        data: { total: { increment: 1 } },
      }),
    () => db.items.deleteMany({ where: { order: { status: 'paid' } } }),
    () => db.users.delete({ where: { id: 3 } }),
  ),
);

await db.$disconnect();
await shardloom?.close();
