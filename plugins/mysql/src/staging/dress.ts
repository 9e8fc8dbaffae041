import type { ResultColumn } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { readsAs } from '../rows/kinship.ts';
import { columnFlag, fieldType } from '../wire/codes.ts';
import { readColumn, writeColumn } from '../wire/columns.ts';

const { decimal, float, double, time, dateTime, timestamp } = fieldType;
const hasFraction: readonly number[] = [decimal, float, double, time, dateTime, timestamp];

/** A server's plan may change a column's type from what it described, and cells go by the type. */
export function dress(actual: ResultColumn, described: ResultColumn): ResultColumn {
  const [own, model] = [actual, described].map(({ definition }) =>
    readColumn(required(definition, "a column's definition")),
  );
  if (!own || !model) return actual;
  const alike = readsAs(actual, described.type);
  // MariaDB describes MAX of an ENUM as text, and gives the ENUM if it has to store the groups.
  const relabelled = (own.flags & ~model.flags & (columnFlag.enum | columnFlag.set)) !== 0;
  if (alike && !relabelled && (own.decimals === model.decimals || !hasFraction.includes(own.type)))
    return { ...described, format: actual.format };
  const { schema, table, originalTable, name, originalName } = model;
  const definition = writeColumn({ ...own, schema, table, originalTable, name, originalName });
  return { ...actual, name: described.name, definition };
}
