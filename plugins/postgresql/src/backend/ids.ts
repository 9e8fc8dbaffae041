import type { IdMap, Parameter, ResultColumn, RowBatch, UserType } from '@shardloom/spi';

type Types = ReadonlyMap<number, UserType>;

/** Lower ids belong to the system, and are the same in every database. */
const firstUserId = 16384;
const anonymousRecord = 2249;
const anonymousRecordArray = 2287;

export function mapType(type: number, types: Types | undefined): number {
  return types?.get(type)?.id ?? type;
}

export function columnAtHome(column: ResultColumn, ids: IdMap): ResultColumn {
  const table = ids.tables.get(column.table) ?? (column.table < firstUserId ? column.table : 0);
  const position = table === 0 ? 0 : column.position;
  return { ...column, table, position, type: mapType(column.type, ids.types) };
}

/** A parameter's bytes with the source's ids in them. The client's own are left untouched. */
export function localBytes({ type, format, bytes }: Parameter, ids?: IdMap): Buffer | null {
  if (ids === undefined || bytes === null || format === 'text') return bytes;
  if (shapeOf(type, ids.localTypes) === 'plain') return bytes;
  const copy = Buffer.from(bytes);
  translate(copy, type, ids.localTypes);
  return copy;
}

/** Puts home's ids into rows, in place. Unset when these columns cannot hold any. */
export function rowTranslator(
  columns: readonly ResultColumn[],
  { types }: IdMap,
): ((batch: RowBatch) => void) | undefined {
  const holdsIds = ({ format, type }: ResultColumn): boolean =>
    format === 'binary' && shapeOf(type, types) !== 'plain';
  if (types.size === 0 || !columns.some(holdsIds)) return undefined;
  return ({ bytes }) => {
    for (let at = 0; at < bytes.length;) {
      at += 7; // The message's type and length, and the count of cells.
      for (const column of columns) {
        const start = at + 4;
        at = start + Math.max(0, bytes.readInt32BE(at));
        if (holdsIds(column)) translate(bytes.subarray(start, at), column.type, types);
      }
    }
  };
}

function shapeOf(type: number, types: Types): UserType['shape'] {
  if (type === anonymousRecord) return 'record';
  if (type === anonymousRecordArray) return 'array';
  return types.get(type)?.shape ?? 'plain';
}

/** Maps the ids in a binary value, to any depth. A malformed one is left for the server to refuse. */
function translate(whole: Buffer, wholeType: number, types: Types): void {
  const pending = [{ value: whole, type: wholeType }];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const { value } = next;
    const swapId = (at: number): number => {
      const type = value.readUInt32BE(at);
      value.writeUInt32BE(mapType(type, types), at);
      return type;
    };
    const skipItem = (at: number, type: number): number => {
      const stop = at + 4 + Math.max(0, value.readInt32BE(at));
      if (shapeOf(type, types) !== 'plain') {
        pending.push({ value: value.subarray(at + 4, stop), type });
      }
      return stop;
    };

    if (shapeOf(next.type, types) === 'record') {
      // A count of fields, then the type, length and bytes of each.
      for (let at = 4; at + 8 <= value.length;) at = skipItem(at + 4, swapId(at));
    } else if (value.length >= 12) {
      // A count of dimensions, flags, the elements' type, the bounds, then the elements.
      const element = swapId(8);
      if (shapeOf(element, types) === 'plain') continue;
      for (let at = 12 + 8 * value.readUInt32BE(0); at + 4 <= value.length;) {
        at = skipItem(at, element);
      }
    }
  }
}
