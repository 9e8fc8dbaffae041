import { DataTypes, Op, Sequelize } from 'sequelize';
import { failure, inTurn, isPostgres, options, pick, shardloom, step } from './harness.js';
import * as rows from './rows.js';

const db = new Sequelize({
  ...pick(options, 'host', 'port', 'password', 'database'),
  username: options.user,
  dialect: isPostgres ? 'postgres' : 'mysql',
  dialectOptions: { stream: options.stream },
  define: { timestamps: false, freezeTableName: true },
  logging: false,
});
const { STRING, INTEGER, DECIMAL, ENUM } = DataTypes;

const Country = db.define('countries', {
  code: { type: STRING(2), primaryKey: true },
  name: STRING(40),
});
const User = db.define('users', { name: { type: STRING(40), allowNull: false } });
const Order = db.define(
  'orders',
  {
    ref: STRING(20),
    total: DECIMAL(10, 2),
    status: { type: ENUM('new', 'paid'), defaultValue: 'new' },
  },
  { indexes: [{ unique: true, fields: ['user_id', 'ref'] }] },
);
const Item = db.define('items', { order_id: INTEGER, sku: STRING(20) });
const owner = { foreignKey: { name: 'user_id', allowNull: false } };
User.belongsTo(Country, { foreignKey: 'country_code' });
User.hasMany(Order, owner);
Order.belongsTo(User, owner);
Order.hasMany(Item, { foreignKey: 'order_id', constraints: false });

const schema = db.getQueryInterface();
const describe = () =>
  inTurn(
    async () => (await schema.showAllTables()).sort(),
    () => schema.describeTable('orders'),
    () => schema.showIndex('orders'),
    () => schema.getForeignKeyReferencesForTable('orders'),
  );

await step('migrate', async () => Object.keys((await db.sync()).models));
await step('introspect', describe);
await step('insert', async () => {
  await Country.bulkCreate(rows.countries());
  return User.create(rows.firstUser());
});
await step('bulk insert', () =>
  inTurn(...[User, Order, Item].map((model) => () => model.bulkCreate(rows[model.name]()))),
);
await step('relations', () =>
  inTurn(
    () =>
      User.findAll({
        include: [Country, { model: Order, include: Item }],
        order: ['id', [Order, 'id'], [Order, Item, 'id']],
        limit: 5,
      }),
    () => User.findAll({ include: { model: Order, limit: 2, order: ['id'] }, order: ['id'] }),
    () => Order.findByPk(5, { include: User }),
  ),
);
await step('page', () =>
  User.findAndCountAll({
    include: { model: Order, where: { status: 'paid' } },
    distinct: true,
    order: ['name', [Order, 'id']],
    limit: 3,
    offset: 2,
  }),
);
await step('savepoint', async () => {
  await db.transaction(async (transaction) => {
    await User.create({ name: 'kept' }, { transaction });
    const undone = db.transaction({ transaction }, async (inner) => {
      await User.bulkCreate([{ name: 'undone' }, { name: 'undone' }], { transaction: inner });
      throw new Error('undo');
    });
    await failure(undone);
  });
  return User.findAll({ where: { id: { [Op.gt]: 11 } }, order: ['id'] });
});
await step('upsert', () =>
  inTurn(
    () => User.upsert({ id: 2, name: 'renamed' }),
    () => Order.upsert({ user_id: 7, ref: 'r2', total: '9.00' }),
    () => Order.bulkCreate(rows.upserts(), { updateOnDuplicate: ['total'] }),
  ),
);
await step('errors', async () =>
  pick(await failure(Order.create(rows.duplicate())), 'name', 'fields'),
);
await step('update', () =>
  inTurn(
    async () => (await Order.findByPk(7)).update({ status: 'new', user_id: 12 }),
    () => Order.increment({ total: 1 }, { where: { id: 8 } }).then(() => Order.sum('total')),
    () => Item.destroy({ where: { sku: 's1' } }),
  ),
);
for (const method of ['findCreateFind', 'findOrCreate']) {
  await step(method, async () => {
    const find = () => User[method]({ where: { name: method } });
    const [[made, created], [found]] = await inTurn(find, find);
    await made.destroy();
    return [created, found.name, found.id === made.id];
  });
}
await step('alter', async () => {
  await schema.addColumn('orders', 'memo', { type: STRING(20), defaultValue: 'none' });
  await schema.renameColumn('orders', 'memo', 'note');
  await schema.removeColumn('orders', 'note');
  await db.sync({ alter: true });
  return describe();
});

await db.close();
await shardloom?.close();
