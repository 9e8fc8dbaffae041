import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import type { EngineTraits } from '@shardloom/spi';
import { quoteText } from './sql.ts';

export interface Instance {
  connect(): Promise<DuckDBConnection>;
  close(): Promise<void>;
}

/**
 * An empty database in memory that can read `folders` and nothing else, and whose settings are locked.
 * DuckDB would let it write there too, so it is only ever given queries.
 */
export async function startInstance(
  folders: readonly string[],
  traits: EngineTraits,
): Promise<Instance> {
  const { DuckDBInstance } = await import('@duckdb/node-api');
  const spill = await mkdtemp(join(tmpdir(), 'shardloom-duckdb-'));
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    allow_community_extensions: 'false',
    temp_directory: spill,
  });
  const settings = {
    integer_division: traits.dividesIntegers,
    error_on_division_by_zero: traits.dividesIntegers,
    default_null_order: quoteText(
      traits.nullsSortFirst ? 'nulls_first_on_asc_last_on_desc' : 'nulls_last_on_asc_first_on_desc',
    ),
    TimeZone: quoteText('UTC'),
    // It would otherwise keep what it has read of a Parquet file in memory.
    enable_external_file_cache: false,
    allowed_directories: `[${folders.map((folder) => quoteText(folder + sep)).join(', ')}]`,
    enable_external_access: false,
    // A connection reports progress only if it may turn these on for itself.
    allowed_configs: "['enable_progress_bar', 'enable_progress_bar_print']",
    lock_configuration: true,
  };
  const connection = await instance.connect();
  for (const [name, value] of Object.entries(settings))
    await connection.run(`SET GLOBAL ${name} = ${String(value)}`);
  connection.closeSync();
  return {
    connect: () => instance.connect(),
    async close() {
      instance.closeSync();
      await rm(spill, { recursive: true, force: true });
    },
  };
}
