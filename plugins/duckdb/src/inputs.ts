import type { DuckDBConnection } from '@duckdb/node-api';
import type { Batches, EngineInput } from '@shardloom/spi';
import { quoteName, typeName } from './sql.ts';

/** Makes an input a view that lasts as long as the connection. */
export async function attach(
  connection: DuckDBConnection,
  { name, columns, content }: EngineInput,
): Promise<void> {
  if (typeof content === 'string') {
    await connection.run(`CREATE TEMP VIEW ${quoteName(name)} AS ${content}`);
    return;
  }
  const cells = `${name}_cells`;
  await connection.run(
    `CREATE TEMP TABLE ${quoteName(cells)} (${columns.map((_, at) => `c${at} text`).join(', ')})`,
  );
  if (content) await fill(connection, cells, content);
  const typed = columns.map(
    (column, at) => `CAST(c${at} AS ${typeName(column.type)}) AS ${quoteName(column.name)}`,
  );
  await connection.run(
    `CREATE TEMP VIEW ${quoteName(name)} AS SELECT ${typed.join(', ')} FROM ${quoteName(cells)}`,
  );
}

async function fill(connection: DuckDBConnection, table: string, batches: Batches): Promise<void> {
  const appender = await connection.createAppender(table, 'main', 'temp');
  try {
    for await (const rows of batches) {
      for (const row of rows) {
        for (const cell of row) {
          if (cell === null) appender.appendNull();
          else appender.appendVarchar(cell);
        }
        appender.endRow();
      }
    }
  } finally {
    appender.closeSync();
  }
}
