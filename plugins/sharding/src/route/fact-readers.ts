import type { ColumnType, Key, Operand, Semantics, TableColumn, Values } from '@shardloom/spi';
import { keyReaderOf } from '@shardloom/spi';
import type { ShardingKey } from '../algorithms/index.ts';
import { justBefore } from '../time/calendar.ts';
import { noRow, type Fact } from '../tree/facts.ts';
import type { Test } from './cases.ts';

export type FactReader = (values: Values) => Fact;
type KeyReader = (values: Values) => Key | undefined;
type Bound = Extract<Test, { kind: 'bound' }>;

/** What tests that must all hold say of one column. There is at least one. */
export function factReader(
  tests: readonly Test[],
  column: TableColumn,
  semantics: Semantics,
): FactReader {
  const readerOf = (operand: Operand): KeyReader =>
    keyReaderOf(semantics, operand, column, 'compare');
  const lists = tests.flatMap((test) => (test.kind === 'in' ? [test.values.map(readerOf)] : []));
  const bounds = tests.filter((test) => test.kind === 'bound');
  const range = rangeReader(bounds, column.type, readerOf);

  const [only] = lists.length === 1 && lists[0]?.length === 1 ? lists[0] : [];
  if (only) {
    return (values) => {
      const key = only(values);
      return key?.type === 'null' ? noRow : (key ?? range(values));
    };
  }
  return (values) => {
    const keys = commonKeys(lists, values);
    if (!keys) return range(values);
    return keys.length === 1 ? keys[0] : { type: 'keys', keys };
  };
}

/** The keys that are in every list. A list with an uncertain value says nothing. */
function commonKeys(
  lists: readonly (readonly KeyReader[])[],
  values: Values,
): ShardingKey[] | undefined {
  let common: Map<ShardingKey['value'], ShardingKey> | undefined;
  for (const list of lists) {
    const kept = new Map<ShardingKey['value'], ShardingKey>();
    const certain = list.every((read) => {
      const key = read(values);
      if (key && key.type !== 'null' && common?.has(key.value) !== false) kept.set(key.value, key);
      return key !== undefined;
    });
    if (certain) common = kept;
  }
  return common && [...common.values()];
}

function rangeReader(
  bounds: readonly Bound[],
  type: ColumnType,
  readerOf: (operand: Operand) => KeyReader,
): FactReader {
  // Text orders by its collation, and no algorithm does.
  const ordered = type.keyType === 'text' ? [] : bounds;
  const ends = ordered.map(({ operator, value }) => ({ operator, read: readerOf(value) }));
  return (values) => {
    let lower: ShardingKey | undefined;
    let upper: ShardingKey | undefined;
    for (const { operator, read } of ends) {
      const key = read(values);
      if (!key) continue;
      if (key.type === 'null') return noRow;
      const end = included(key, operator, type);
      if (operator.startsWith('>')) lower = lower && lower.value > end.value ? lower : end;
      else upper = upper && upper.value < end.value ? upper : end;
    }
    return lower && upper && lower.value > upper.value ? noRow : { type: 'range', lower, upper };
  };
}

/** The end of a range that includes it, so that `< '2024-02-01'` leaves February out. */
function included(key: ShardingKey, operator: Bound['operator'], type: ColumnType): ShardingKey {
  if (key.type === 'time' && operator === '<') return { ...key, value: justBefore(key.value) };
  // A decimal column may have rows between two whole numbers.
  if (key.type === 'time' || key.type === 'text' || type.family !== 'integer') return key;
  if (operator === '<') return { ...key, value: key.value - 1n };
  return operator === '>' ? { ...key, value: key.value + 1n } : key;
}
