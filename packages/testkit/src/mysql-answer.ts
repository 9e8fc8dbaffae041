import { isUtf8 } from 'node:buffer';
import type {
  Connection,
  FieldPacket,
  QueryError,
  ResultSetHeader,
  TypeCast,
} from 'mysql2/promise';
import type { Answer, Result } from './answer.ts';

export interface MysqlAnswer extends Answer {
  /** Kept apart from `error`, since it names the database and so is not compared. */
  readonly message: string | undefined;
}

export type MysqlValue = string | number | bigint | boolean | Date | Buffer | null;

/** Makes the driver keep every digit of the values that it has to decode from binary rows. */
export const exactValues = { supportBigNumbers: true, bigNumberStrings: true, dateStrings: true };

const fixedInBinary = /^(TINY|SHORT|INT24|LONG|LONGLONG|FLOAT|DOUBLE|YEAR|(NEW)?DATE.*|TIME.*)$/;
const unsignedFlag = 0x20;
const binaryCollation = 63;
const inTransactionFlag = 1;

const asBytes: TypeCast = (field) => spell(field.buffer());
const asBinaryValue: TypeCast = (field, next) =>
  fixedInBinary.test(field.type) ? next() : spell(field.buffer());
const ofAnyWidth: TypeCast = (field, next) => {
  const value: unknown = asBinaryValue(field, next);
  return typeof value === 'number' ? String(value) : value;
};

function spell(bytes: Buffer | null): string | { hex: string } | null {
  if (bytes === null) return null;
  return isUtf8(bytes) ? bytes.toString() : { hex: bytes.toString('hex') };
}

/** With `values`, even none, it prepares the statement. */
export async function askMysql(
  client: Connection,
  sql: string,
  values: readonly MysqlValue[] | undefined,
  anyPlan = false,
): Promise<MysqlAnswer> {
  try {
    const [outcome, fields] = await (values
      ? client.execute({ sql, rowsAsArray: true, typeCast: anyPlan ? ofAnyWidth : asBinaryValue }, [
          ...values,
        ])
      : client.query({ sql, rowsAsArray: true, typeCast: asBytes }));
    return {
      results: results(outcome, fields, anyPlan ? columnOfAnyPlan : column),
      error: undefined,
      message: undefined,
      transaction: '',
    };
  } catch (error) {
    const { errno, sqlState, fatal, message } = error as QueryError;
    if (fatal || errno === undefined || !sqlState) throw error;
    return { results: [], error: { code: String(errno), message: '' }, message, transaction: '' };
  }
}

type Fields = readonly FieldPacket[] | undefined;
type Describe = (field: FieldPacket) => string;

/** For several results, the driver gives a list of outcomes and a list of their fields. */
function results(
  outcome: unknown,
  fields: Fields | readonly Fields[],
  describe: Describe,
): Result[] {
  if (!Array.isArray(outcome)) return [result(outcome, undefined, describe)];
  const first = fields?.[0];
  if (first !== undefined && !Array.isArray(first))
    return [result(outcome, fields as Fields, describe)];
  return outcome.map((each, index) => result(each, fields?.[index] as Fields, describe));
}

function result(outcome: unknown, fields: Fields, describe: Describe): Result {
  if (Array.isArray(outcome)) {
    return {
      columns: fields?.map(describe),
      rows: outcome.map((row) => JSON.stringify(row)),
      tag: '',
    };
  }
  const { affectedRows, insertId, serverStatus } = outcome as ResultSetHeader;
  const transaction = serverStatus & inTransactionFlag ? ', in a transaction' : '';
  const tag = `${affectedRows} rows affected, insert id ${insertId}${transaction}`;
  return { columns: undefined, rows: [], tag };
}

function column({ name, columnType, flags, characterSet }: FieldPacket): string {
  const unsigned = Number(flags) & unsignedFlag ? ' unsigned' : '';
  const text = characterSet === binaryCollation ? '' : ' text';
  return `${JSON.stringify(name)} (type ${String(columnType)}${unsigned}${text})`;
}

const integerTypes = [1, 2, 3, 8, 9];
const timeTypes = [7, 10, 11, 12];
const [varyingString, fixedString] = [253, 254];

function columnOfAnyPlan(field: FieldPacket): string {
  const { name, columnType = 0 } = field;
  if (integerTypes.includes(columnType)) return `${JSON.stringify(name)} (integer)`;
  return timeTypes.includes(columnType)
    ? `${JSON.stringify(name)} (type ${columnType})`
    : column(columnType === fixedString ? { ...field, columnType: varyingString } : field);
}
