import type { ResultColumn, TableColumn } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { factsOf } from '../schema/column-type.ts';
import { originOf } from '../schema/columns.ts';
import { columnFlag, fieldType } from '../wire/codes.ts';
import { readColumn } from '../wire/columns.ts';
import type { MysqlCarrier, Session } from './carrier.ts';
import { bits, float, number, unpadded } from './numbers.ts';
import { binaryJson, bytes, geometry, labels, spelled, text } from './strings.ts';
import { calendar, instant } from './times.ts';

const shapes = /^(geometry|geomcollection|(multi)?(point|linestring|polygon))/;

export function columnCarrier(column: TableColumn, session: Session): MysqlCarrier | undefined {
  const { name } = column.type;
  const facts = required(factsOf(column.type), "a column's facts");
  const { table, json } = required(originOf(column), "a column's origin");
  const model = { table, column: column.name };
  const { collation = '', precision: size } = facts;
  // MariaDB notes in a comment how it stores some types.
  const type = facts.type.replace(/ \/\*[^']*\*\/$/, '');
  switch (facts.kind) {
    case 'integer':
    case 'decimal':
    case 'float': {
      const carrier = facts.kind === 'float' ? float(type) : number(type);
      if (!type.endsWith('zerofill') || session.mariadb) return carrier;
      return facts.kind === 'float' ? undefined : { ...carrier, json: unpadded };
    }
    case 'bit':
      return bits(size, model, session);
    case 'calendar':
      return calendar(type, session);
    case 'instant':
      return instant(type, session);
    case 'text':
      // JSON functions would quote plain text.
      return { ...text(type, collation), model: json ? model : undefined };
    case 'labels':
      return labels(type, collation, model, session);
    case 'bytes':
      return bytes(name, size);
    case 'uuid':
    case 'address':
      return spelled(type);
    case 'other':
      return name === 'json' ? binaryJson() : shapes.test(name) ? geometry(session) : undefined;
  }
}

/** A column with at least this many decimals has no fixed number. */
const floatingDecimals = 31;
const finestTime = 6;

export function computedCarrier(
  { definition }: ResultColumn,
  session: Session,
): MysqlCarrier | undefined {
  const { type, flags, decimals } = readColumn(required(definition, "a column's definition"));
  const adding: Partial<MysqlCarrier> = {
    sum: (partial) => `SUM(${partial})`,
    average: (partial, count) => `SUM(${partial}) / SUM(${count})`,
  };
  const timed = (name: string): MysqlCarrier | undefined =>
    decimals <= finestTime ? calendar(`${name}(${decimals})`, session) : undefined;
  if (flags & columnFlag.zerofill) return undefined;
  switch (type) {
    case fieldType.tiny:
    case fieldType.short:
    case fieldType.int24:
    case fieldType.long:
    case fieldType.longLong:
      return number(flags & columnFlag.unsigned ? 'bigint unsigned' : 'bigint');
    case fieldType.decimal:
      return decimals <= 30 ? { ...number(`decimal(65,${decimals})`), ...adding } : undefined;
    case fieldType.double:
      return decimals >= floatingDecimals ? { ...float('double'), ...adding } : undefined;
    case fieldType.date:
      return calendar('date', session);
    case fieldType.dateTime:
      return timed('datetime');
    case fieldType.time:
      return timed('time');
    default:
      return undefined;
  }
}
