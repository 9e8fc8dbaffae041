import type { SourceContext, SourceTable } from '@shardloom/spi';
import { messageOf } from '@shardloom/spi';
import { badFile, type File } from './file.ts';
import { quotePath } from './native.ts';

export async function parquetTable(file: File, context: SourceContext): Promise<SourceTable> {
  const sql = `SELECT * FROM read_parquet(${quotePath(file.path)}, hive_partitioning = false)`;
  const columns = await context.describe(sql).catch((error: unknown) => {
    throw badFile(file, '', messageOf(error).replaceAll(file.path, file.name));
  });
  return { columns, translate: (engine) => (engine === 'duckdb' ? [sql] : []) };
}
