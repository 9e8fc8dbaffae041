import type {
  Dialect,
  Filter,
  ResultStream,
  SourceColumn,
  SourceRow,
  SourceSchema,
} from '@shardloom/spi';
import type { Batches, SourceToMount, SourceType } from '@shardloom/spi';
import { isNumeric, noSettings, SqlError } from '@shardloom/spi';

/** Runs a query, and gives its rows as text. */
export type Run = (sql: string, signal?: AbortSignal) => Batches;

const patterns: readonly (readonly [RegExp, SourceType])[] = [
  [/^boolean$/, { name: 'boolean' }],
  [/^(tinyint|smallint|mediumint|integer|year)$/, { name: 'int' }],
  // MySQL's int may be unsigned.
  [/^(int|bigint)$/, { name: 'bigint' }],
  [/^(real|float|double|double precision)$/, { name: 'double' }],
  [/^date$/, { name: 'date' }],
  [/^time without time zone$/, { name: 'time' }],
  [/^(datetime|timestamp)/, { name: 'timestamp' }],
];

/** A number whose digits have no limit, or more than an engine holds, stays text. */
function typeOf(dataType: string, precision: number, scale: number): SourceType {
  const isWide =
    /^(bigint|bit)$/.test(dataType) && precision > 19 && (dataType === 'bit' || precision < 64);
  if (isWide) return { name: 'decimal', precision: 20, scale: 0 };
  if (/^(numeric|decimal)$/.test(dataType) && precision > 0 && precision <= 38 && scale >= 0)
    return { name: 'decimal', precision, scale };
  return patterns.find(([pattern]) => pattern.test(dataType))?.[1] ?? { name: 'text' };
}

/** A database's tables, which it filters itself. */
export function databaseSchema(
  { syntax, supply, sources: { reading } }: Dialect,
  run: Run,
  schema = reading.currentSchema,
): SourceSchema {
  const quoted = (name: string): string => syntax.identifier(name, true);
  async function ask(select: string, view: string, more = ''): Promise<SourceRow[]> {
    const rows: SourceRow[] = [];
    const sql = `SELECT ${select} FROM information_schema.${view} WHERE table_schema = ${schema}${more}`;
    for await (const batch of run(sql)) rows.push(...batch);
    return rows;
  }

  return {
    tables: async () => (await ask('table_name', 'tables')).map(([name]) => name ?? ''),
    async table(name) {
      const own = ` AND table_name = ${supply.literal(name)} ORDER BY ordinal_position`;
      const described = await ask(
        'column_name, data_type, numeric_precision, numeric_scale',
        'columns',
        own,
      );
      const columns = described.map(
        ([column, dataType, precision, scale]): SourceColumn & { sql: string; plain: boolean } => ({
          name: column ?? '',
          type: typeOf(dataType ?? '', Number(precision), Number(scale)),
          sql: reading.select(quoted(column ?? ''), dataType ?? ''),
          plain:
            /char|text|int|numeric|decimal|^date$/.test(dataType ?? '') &&
            !/point|interval/.test(dataType ?? ''),
        }),
      );
      /** Its collation may equate more than bytes do, which only keeps more rows. */
      function condition({ column: at, operator, values }: Filter): string | [] {
        const { type, sql, plain } = columns[at] ?? {};
        if (
          !type ||
          !plain ||
          (type.name === 'text' &&
            (operator !== '=' || /^(numeric|decimal)$/.test(described[at]?.[1] ?? '')))
        )
          return [];
        const literals = values.map((value) => (isNumeric(type) ? value : supply.literal(value)));
        return `${sql ?? ''} ${operator === '=' ? 'IN' : operator} (${literals.join(', ')})`;
      }
      return {
        columns,
        filter({ columns: wanted, filters, signal }) {
          const conditions = ['TRUE', ...filters.flatMap(condition)].join(' AND ');
          return run(
            `SELECT ${wanted.map((at) => columns[at]?.sql).join(', ')} FROM ${quoted(name)} WHERE ${conditions}`,
            signal,
          );
        },
      };
    },
  };
}

export async function* textBatches(stream: ResultStream, dialect: Dialect): Batches {
  let codec = dialect.rows([]);
  let event = await stream.read();
  try {
    for (; event.kind !== 'done'; event = await stream.read()) {
      if (event.kind === 'columns') codec = dialect.rows(event.columns);
      if (event.kind === 'rows')
        yield codec
          .rows(event)
          .map((row) => codec.cells(row).map((cell) => cell?.toString() ?? null));
    }
  } finally {
    if (event.kind !== 'done') stream.close();
  }
}

/** Each reading has a connection of its own, outside the client's transaction. */
export function foreignSchema(
  name: string,
  { driver, dialect }: NonNullable<SourceToMount['database']>,
): SourceSchema {
  return databaseSchema(dialect, async function* run(sql, signal): Batches {
    const connection = await driver.connect(noSettings).catch((error: unknown) => {
      // The client's own connection is sound, which an error of class 08 would deny.
      throw error instanceof SqlError
        ? new SqlError({ code: '58000', message: `data source "${name}": ${error.message}` })
        : error;
    });
    const close = (): void => connection.close();
    signal?.addEventListener('abort', close);
    try {
      for (const statement of dialect.sources.reading.prelude) await connection.query(statement);
      yield* textBatches(connection.run({ sql, reads: true }), dialect);
    } finally {
      signal?.removeEventListener('abort', close);
      close();
      signal?.throwIfAborted();
    }
  });
}
