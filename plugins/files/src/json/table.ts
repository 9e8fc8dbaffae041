import type { SourceTable, SourceType } from '@shardloom/spi';
import { isNumeric, required } from '@shardloom/spi';
import { emptyTable } from '../csv/table.ts';
import { badFile, unwatched, type File } from '../file.ts';
import { tableOf } from '../flavors.ts';
import { Extent, fitted } from '../values/numbers.ts';
import { objectsOf, type JsonObject, type JsonValue } from './objects.ts';

const maxColumns = 1600;

interface Key {
  readonly name: string;
  readonly kinds: Set<JsonValue['kind']>;
  readonly extent: Extent;
}

/** Any object may have a key of its own, so the whole file is read once for its columns. */
export async function jsonTable(file: File): Promise<SourceTable> {
  const keys = new Map<string, Key>();
  for await (const objects of objectsOf(file, unwatched, false)) {
    for (const { members, number } of objects) {
      const own = new Set<string>();
      for (const [name, value] of members) {
        const lower = name.toLowerCase();
        if (own.has(lower))
          throw badFile(
            file,
            `record ${number}`,
            `it has the key "${name}" twice, whatever its case`,
          );
        own.add(lower);
        const key = keys.get(lower) ?? {
          name: name || `column${keys.size + 1}`,
          kinds: new Set(),
          extent: new Extent(),
        };
        keys.set(lower, key);
        if (value) key.kinds.add(value.kind);
        if (value?.kind === 'number') key.extent.add(value.text);
      }
      if (keys.size > maxColumns)
        throw badFile(
          file,
          `record ${number}`,
          `it makes more than ${maxColumns} columns`,
          '54011',
        );
    }
  }
  if (keys.size === 0) return emptyTable;

  const lowerNames = [...keys.keys()];
  const columns = [...keys.values()].map((key) => ({ name: key.name, type: typeOf(key) }));
  function cell({ number, byKey }: Keyed, at: number): string | null {
    const { name, type } = required(columns[at], 'a column');
    const value = byKey.get(lowerNames[at] ?? '');
    if (!value) return null;
    const text = cellOf(value, type);
    if (text !== undefined) return text;
    throw badFile(
      file,
      `record ${number}, key "${name}"`,
      `its value does not fit the type ${type.name}`,
      '22P02',
    );
  }
  async function* read(
    ...how: [Parameters<typeof objectsOf>[1], boolean]
  ): AsyncGenerator<Keyed[]> {
    for await (const objects of objectsOf(file, ...how)) yield objects.map(keyed);
  }
  return tableOf({ columns, cell, read });
}

interface Keyed {
  readonly number: number;
  readonly byKey: ReadonlyMap<string, JsonValue | null>;
}

function keyed({ number, members }: JsonObject): Keyed {
  return { number, byKey: new Map(members.map(([key, value]) => [key.toLowerCase(), value])) };
}

function typeOf({ kinds, extent }: Key): SourceType {
  if (kinds.has('nested')) return { name: 'json' };
  if (kinds.size === 1 && kinds.has('boolean')) return { name: 'boolean' };
  return (
    (kinds.size === 1 && kinds.has('number') ? extent.type(true) : undefined) ?? { name: 'text' }
  );
}

function cellOf({ kind, text }: JsonValue, type: SourceType): string | undefined {
  if (isNumeric(type)) return kind === 'number' ? fitted(text, type, false) : undefined;
  if (type.name === 'boolean') return kind === 'boolean' ? text : undefined;
  return type.name === 'json' && kind === 'string' ? JSON.stringify(text) : text;
}
