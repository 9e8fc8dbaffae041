export interface ShardedTable {
  readonly name: string;
  readonly column: string;
  /** Its key is no whole number. */
  readonly hashed?: boolean;
}

export interface Neighbours {
  /** Each is a list of names, such as `a, b`. */
  readonly bound?: readonly string[];
  readonly broadcast?: readonly string[];
}

/** Rules that put each table on four shards, over two data sources. */
export function fourShards(
  tables: readonly ShardedTable[],
  { bound = [], broadcast = [] }: Neighbours = {},
): string {
  const entries = tables.map(({ name, column, hashed }) => {
    const standard = { shardingColumn: column, shardingAlgorithmName: hashed ? 'hash4' : 'mod4' };
    return [name, { actualDataSources: 'ds_0,ds_1', shardingStrategy: { standard } }];
  });
  const copies = `  - !BROADCAST\n    tables: ${JSON.stringify(broadcast)}\n`;
  return `
  - !SHARDING
    autoTables: ${JSON.stringify(Object.fromEntries(entries))}
    bindingTables: ${JSON.stringify(bound)}
    shardingAlgorithms:
      mod4: { type: MOD, props: { sharding-count: 4 } }
      hash4: { type: HASH_MOD, props: { sharding-count: 4 } }
${broadcast.length > 0 ? copies : ''}`;
}

/** Spreads each table by its key: `table_n` is on `ds_n`, and has the keys with remainder n. */
export function spreadRules(keys: Readonly<Record<string, string>>, sources: number): string {
  const tables = Object.entries(keys).map(
    ([table, key]) => `
      ${table}:
        actualDataSources: ds_\${0..${sources - 1}}
        shardingStrategy: { standard: { shardingColumn: ${key}, shardingAlgorithmName: spread } }`,
  );
  return `
  - !SHARDING
    autoTables:${tables.join('')}
    shardingAlgorithms:
      spread: { type: MOD, props: { sharding-count: ${sources} } }
`;
}

/** pgbench's accounts on four shards. Its history is left unsharded. */
export const pgbenchRules = fourShards([{ name: 'pgbench_accounts', column: 'aid' }], {
  broadcast: ['pgbench_branches', 'pgbench_tellers'],
});
