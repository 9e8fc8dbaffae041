import { join } from 'node:path';

const sharded = ['t_user', 't_order', 't_order_item'];

/**
 * The demo's configuration. Stored demo data was placed by these rules, so a change to them
 * needs a new `demoFormat` and a migration.
 */
export function shopConfig(directory: string): Record<string, string> {
  const url = (name: string): string => JSON.stringify(`pglite:${join(directory, name)}`);
  const table = (name: string): string => `
      ${name}:
        actualDataNodes: ds_\${0..1}.${name}_\${0..1}
        tableStrategy: { standard: { shardingColumn: user_id, shardingAlgorithmName: ${name} } }`;
  const algorithm = (name: string): string => `
      ${name}: { type: INLINE, props: { algorithm-expression: '${name}_\${user_id.intdiv(2).abs() % 2}' } }`;
  return {
    'global.yaml': `
authority: { users: [{ user: shardloom, password: shardloom }] }
# Embedded databases cannot prepare transactions.
transaction: { defaultType: LOCAL }`,
    'database-shop.yaml': `
databaseName: shop
dataSources:
  ds_0: { url: ${url('ds_0')} }
  ds_1: { url: ${url('ds_1')} }
  csv: { url: 'file:files' }
rules:
  - !SHARDING
    tables: ${sharded.map(table).join('')}
    bindingTables: ['${sharded.join(', ')}']
    defaultDatabaseStrategy: { standard: { shardingColumn: user_id, shardingAlgorithmName: database } }
    shardingAlgorithms: ${sharded.map(algorithm).join('')}
      database: { type: MOD, props: { sharding-count: 2 } }
  - !BROADCAST
    tables: [t_product]
`,
  };
}

const customers = [
  'Ada',
  'Bo',
  'Chen',
  'Dara',
  'Emil',
  'Fatima',
  'Gus',
  'Hana',
  'Ivo',
  'Jun',
  'Kai',
  'Lena',
];
const cities = ['Lisbon', 'Nairobi', 'Osaka', 'Quito', 'Tallinn'];
export const citiesCsv = `city,country,area_code
Lisbon,Portugal,021
Nairobi,Kenya,020
Osaka,Japan,06
Quito,Ecuador,02
Tallinn,Estonia,
`;
const statuses = ['paid', 'shipped', 'new', 'paid', 'shipped', 'cancelled', 'paid'];
const products = [
  { name: 'Loom', cents: 24_900 },
  { name: 'Shuttle', cents: 1850 },
  { name: 'Wool yarn', cents: 725 },
  { name: 'Linen yarn', cents: 990 },
  { name: 'Heddle', cents: 1400 },
  { name: 'Bobbin', cents: 199 },
];
const orderCount = 100;

/** The statements that make and fill the shop, the same every time. */
export function shopStatements(): string[] {
  const pick = <Item>(items: readonly Item[], n: number): Item => items[n % items.length] as Item;
  const orders = Array.from({ length: orderCount }, (_, index) => {
    const id = index + 1;
    const items = Array.from({ length: 1 + (id % 3) }, (_, line) => ({
      product: (id * 5 + line + (id >> 2)) % products.length,
      quantity: 1 + ((id + line) % 4),
    }));
    const cents = items.reduce(
      (sum, item) => sum + pick(products, item.product).cents * item.quantity,
      0,
    );
    return { id, user: 1 + ((id * 7 + (id >> 3)) % customers.length), items, cents };
  });

  const insert = (table: string, rows: readonly (readonly (string | number)[])[]): string =>
    `INSERT INTO ${table} VALUES ${rows.map((row) => `('${row.join("', '")}')`).join(', ')}`;
  const placedAt = (id: number): string => new Date(Date.UTC(2025, 0, 1, id * 31)).toISOString();
  return [
    'DROP TABLE IF EXISTS t_order_item, t_order, t_user, t_product',
    'CREATE TABLE t_product (product_id int PRIMARY KEY, name text NOT NULL, price numeric(10, 2) NOT NULL)',
    'CREATE TABLE t_user (user_id bigint PRIMARY KEY, name text NOT NULL, city text)',
    `CREATE TABLE t_order (
       order_id bigint, user_id bigint, status text NOT NULL DEFAULT 'new',
       amount numeric(10, 2), created_at timestamp DEFAULT now(), PRIMARY KEY (user_id, order_id))`,
    `CREATE TABLE t_order_item (
       order_id bigint, user_id bigint, product_id int REFERENCES t_product, quantity int NOT NULL,
       PRIMARY KEY (user_id, order_id, product_id),
       FOREIGN KEY (user_id, order_id) REFERENCES t_order ON DELETE CASCADE)`,
    insert(
      't_product',
      products.map(({ name, cents }, index) => [index + 1, name, cents / 100]),
    ),
    insert(
      't_user',
      customers.map((name, index) => [index + 1, name, pick(cities, index)]),
    ),
    insert(
      't_order',
      orders.map(({ id, user, cents }) => [
        id,
        user,
        pick(statuses, id),
        cents / 100,
        placedAt(id),
      ]),
    ),
    insert(
      't_order_item',
      orders.flatMap(({ id, user, items }) =>
        items.map(({ product, quantity }) => [id, user, product + 1, quantity]),
      ),
    ),
  ];
}

export const queriesToTry = [
  'SELECT * FROM t_order WHERE user_id = 7;',
  'SELECT status, count(*), avg(amount) FROM t_order GROUP BY status ORDER BY 2 DESC;',
  'SELECT u.name, o.amount FROM t_order o JOIN t_user u USING (user_id) ORDER BY 2 DESC LIMIT 5;',
  'SELECT u.name, c.country FROM t_user u JOIN csv.cities c USING (city);',
  'PREVIEW SELECT * FROM t_order WHERE user_id IN (1, 2);',
];
