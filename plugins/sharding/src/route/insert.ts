import type { BoundInsert, InsertRow, RouteStep, Semantics, Values } from '@shardloom/spi';
import { Deferral, keyReaderOf, required } from '@shardloom/spi';
import { nodesWhere } from '../tree/tree.ts';
import { insertMiss, undecided } from './misses.ts';
import type { Sharded } from './sharded.ts';
import { routesByPosition } from './units.ts';

/** A statement with more rows runs once, so keeping a reader for each would only fill memory. */
const keptLocators = 256;

/** Finds the one node of each row. If any row has none, nothing is sent anywhere. */
export function routeInsert(
  table: Sharded,
  { rows }: BoundInsert,
  semantics: Semantics,
): RouteStep {
  const routeAt = routesByPosition([table]);
  if (!rows) {
    throw new Deferral(
      `INSERT ... SELECT into the sharded table "${table.bound.table.name}"`,
      'Insert the rows with VALUES or a bulk load.',
    );
  }
  const locators = rows.slice(0, keptLocators).map((row) => locatorOf(table, row, semantics));
  const [only] = locators;
  if (only && rows.length === 1) return (_, values) => routeAt(only(values));

  return (_, values) => {
    const rowsAt = new Map<number, number[]>();
    rows.forEach((given, row) => {
      const position = (locators[row] ?? locatorOf(table, given, semantics))(values);
      const list = rowsAt.get(position);
      if (list) list.push(row);
      else rowsAt.set(position, [row]);
    });
    // One order for all writers, so that two statements cannot lock shards against each other.
    const sorted = [...rowsAt].sort(([a], [b]) => a - b);
    return sorted.map(([position, list]) => ({ ...routeAt(position)[0], rows: list }));
  };
}

function locatorOf(
  { rule, columns, hints }: Sharded,
  row: InsertRow,
  semantics: Semantics,
): (values: Values) => number {
  const unknown = (slot: number): Deferral =>
    undecided(
      rule,
      required(
        rule.levels.findLast((level) => level.slot <= slot),
        'a level',
      ),
    );
  const readers = columns.map((column, slot) => {
    const operand = column && row.operand(column);
    if (operand) return keyReaderOf(semantics, operand, column, 'assign');
    const hint = hints[slot];
    if (!hint) throw unknown(slot);
    return () => hint;
  });

  return (values) => {
    const facts = readers.map((read) => read(values));
    if (facts.includes(undefined)) throw unknown(facts.indexOf(undefined));
    const positions = nodesWhere(rule, facts);
    if (positions.length !== 1) throw insertMiss(rule, facts);
    return positions[0] ?? 0;
  };
}
