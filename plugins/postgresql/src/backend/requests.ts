import { SqlError } from '@shardloom/spi';
import type { Request } from '@shardloom/spi';
import { fromClient, target } from '../wire/codes.ts';
import { formatCode } from '../wire/results.ts';
import { checkNoNul } from '../wire/writer.ts';
import type { Writer } from '../wire/writer.ts';
import { localBytes, mapType } from './ids.ts';

const maxParameters = 0xffff;
const none: readonly never[] = [];

/** Why a request cannot be framed. It is asked first, since half an exchange cannot be unsent. */
export function flawIn({ sql, prelude = none, parameters = none }: Request): SqlError | undefined {
  if (parameters.length > maxParameters) {
    const message = `a statement can have at most ${maxParameters} parameters`;
    return new SqlError({ code: '54000', message });
  }
  try {
    checkNoNul(sql);
    prelude.forEach(checkNoNul);
    return undefined;
  } catch (error) {
    if (error instanceof SqlError) return error;
    throw error;
  }
}

/** Whether the simple protocol can carry it. */
export function isPlain({ parameters, formats = none, prelude = none }: Request): boolean {
  return parameters === undefined && formats.length === 0 && prelude.length === 0;
}

/** The types of a request's parameters, by the source's own ids. */
export function localTypes({ parameters = none, ids }: Request): number[] {
  return parameters.map(({ type }) => mapType(type, ids?.localTypes));
}

export function writePrelude(out: Writer, { prelude = none }: Request): void {
  for (const sql of prelude) {
    writeParse(out, '', sql, none);
    writeBind(out, '', '', { sql });
    writeExecute(out, '', 0);
  }
}

export function writeParse(out: Writer, name: string, sql: string, types: readonly number[]): void {
  out.begin(fromClient.parse).string(name).string(sql).int16(types.length);
  for (const type of types) out.int32(type);
  out.end();
}

export function writeBind(out: Writer, portal: string, statement: string, request: Request): void {
  const { parameters = none, formats = none, ids } = request;
  out.begin(fromClient.bind).string(portal).string(statement).int16(parameters.length);
  for (const { format } of parameters) out.int16(formatCode(format));
  out.int16(parameters.length);
  for (const parameter of parameters) out.value(localBytes(parameter, ids));
  out.int16(formats.length);
  for (const format of formats) out.int16(formatCode(format));
  out.end();
}

/** Binds a portal, and asks for its columns. */
export function writePortal(out: Writer, name: string, statement: string, request: Request): void {
  writeBind(out, name, statement, request);
  out.begin(fromClient.describe).byte(target.portal).string(name).end();
}

/** A limit of zero asks for every row. */
export function writeExecute(out: Writer, portal: string, limit: number): void {
  out.begin(fromClient.execute).string(portal).int32(limit).end();
}
