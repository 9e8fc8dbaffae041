import { LRUCache } from 'lru-cache';
import type { Format, LogicalNames, ResultColumn } from '@shardloom/spi';
import { decodeText, encodeText } from '../wire/charsets.ts';
import { readColumn, resultColumn } from '../wire/columns.ts';
import type { ColumnDefinition } from '../wire/columns.ts';
import type { Packet } from '../wire/packet.ts';

interface Known {
  readonly definitions: readonly Buffer[];
  readonly format: Format;
  readonly charset: string;
  readonly columns: readonly ResultColumn[];
}

const asItIs = (name: string): string => name;
const ownNames: LogicalNames = { database: asItIs, table: asItIs, object: asItIs };
const limits = { max: 4096, maxSize: 1024 * 1024 };

/** A source sends the same few column lists over and over, so each is decoded once. */
export class ColumnCache {
  readonly #byNames = new WeakMap<LogicalNames, LRUCache<number, Known>>();

  read(
    packets: readonly Packet[],
    format: Format,
    charset: string,
    names = ownNames,
  ): readonly ResultColumn[] {
    let cache = this.#byNames.get(names);
    if (cache === undefined) this.#byNames.set(names, (cache = new LRUCache(limits)));
    const key = hash(packets, format, charset);
    const known = cache.get(key);
    if (known?.format === format && known.charset === charset && same(known.definitions, packets)) {
      return known.columns;
    }
    // Copied, and not into Node's pool, or they would keep whole chunks alive.
    const definitions = packets.map(({ payload }) => Buffer.alloc(payload.length, payload));
    const columns = definitions.map((definition) =>
      resultColumn(renamed(readColumn(definition), names, charset), format, charset),
    );
    const size = definitions.reduce((sum, { length }) => sum + length, 1);
    cache.set(key, { definitions, format, charset, columns }, { size });
    return columns;
  }
}

function hash(packets: readonly Packet[], format: Format, charset: string): number {
  let sum = format.length;
  for (let at = 0; at < charset.length; at++) sum = (sum * 31 + charset.charCodeAt(at)) | 0;
  for (const { buffer, start, stop } of packets) {
    for (let at = start; at < stop; at++) sum = (Math.imul(sum, 31) + (buffer[at] ?? 0)) | 0;
  }
  return sum;
}

function same(definitions: readonly Buffer[], packets: readonly Packet[]): boolean {
  return (
    definitions.length === packets.length &&
    definitions.every((definition, index) => packets[index]?.is(definition))
  );
}

function renamed(column: ColumnDefinition, names: LogicalNames, charset: string): ColumnDefinition {
  const logical = (kind: keyof LogicalNames, name: Buffer): Buffer =>
    name.length === 0 ? name : encodeText(names[kind](decodeText(name, charset, false)), charset);
  return {
    ...column,
    schema: logical('database', column.schema),
    // An alias is the client's own, whatever it looks like.
    table: column.table.equals(column.originalTable)
      ? logical('table', column.table)
      : column.table,
    originalTable: logical('table', column.originalTable),
  };
}
