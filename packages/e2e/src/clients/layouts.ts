import { fourShards } from '../rules.ts';

export interface Layout {
  readonly rules: string;
  /** A table's shards, which lie on the two data sources in turn. */
  nodes(table: string): string[];
}

/** Items do not lie with their orders, so a join of the two is federated. */
export const sharded = [
  { name: 'users', column: 'id' },
  { name: 'orders', column: 'user_id' },
  { name: 'items', column: 'order_id' },
];

const byDatabase = sharded.map(({ name, column }) => [
  name,
  {
    actualDataNodes: `ds_\${0..1}.${name}`,
    databaseStrategy: { standard: { shardingColumn: column, shardingAlgorithmName: 'mod2' } },
  },
]);

export const layouts = {
  tables: {
    rules: fourShards(sharded, { bound: ['users, orders'], broadcast: ['countries'] }),
    nodes: (table) => [0, 1, 2, 3].map((index) => `${table}_${index}`),
  },
  // Here home's shard stands in for the shell.
  databases: {
    rules: `
  - !SHARDING
    tables: ${JSON.stringify(Object.fromEntries(byDatabase))}
    bindingTables: ['users, orders']
    shardingAlgorithms:
      mod2: { type: MOD, props: { sharding-count: 2 } }
  - !BROADCAST
    tables: [countries]
`,
    nodes: (table) => [table, table],
  },
} satisfies Record<string, Layout>;
