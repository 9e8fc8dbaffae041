import type { Semantics, Values } from '@shardloom/spi';
import { notNull, type Fact } from '../tree/facts.ts';
import { union, type Positions } from '../tree/positions.ts';
import { nodesWhere } from '../tree/tree.ts';
import { casesOf, unconditional, type Test } from './cases.ts';
import { factReader, type FactReader } from './fact-readers.ts';
import { slotOf, type Sharded } from './sharded.ts';

export type Selector = (values: Values) => Positions;

/** Compiles a table's condition into the nodes that may hold a row for which it is true. */
export function selectorOf(table: Sharded, semantics: Semantics): Selector {
  const cases = casesOf(table);
  if (cases === unconditional) {
    const hinted = nodesWhere(table.rule, table.hints);
    return () => hinted;
  }
  const given = givenFacts(table);
  const selectors = cases.map((tests) => caseSelector(table, given, tests, semantics));
  const [only] = selectors;
  if (only && selectors.length === 1) return only;
  return (values) => union(selectors.map((select) => select(values)));
}

/** What holds without any condition. */
function givenFacts({ bound, columns, hints }: Sharded): Fact[] {
  const primaryKey = bound.table.parts.find(({ primary }) => primary)?.unique?.columns ?? [];
  return columns.map((column, slot) =>
    column && primaryKey.includes(column.name) ? notNull : hints[slot],
  );
}

function caseSelector(
  table: Sharded,
  given: readonly Fact[],
  tests: readonly Test[],
  semantics: Semantics,
): Selector {
  const { rule, columns } = table;
  const readers: { read: FactReader; slots: number[] }[] = [];
  columns.forEach((column, first) => {
    const own = tests.filter((test) => slotOf(table, test.column) === first);
    if (!column || own.length === 0) return;
    const slots = [...columns.keys()].filter((slot) => columns[slot] === column);
    readers.push({ read: factReader(own, column, semantics), slots });
  });

  return (values) => {
    const facts = given.slice();
    for (const { read, slots } of readers) {
      const fact = read(values);
      for (const slot of slots) facts[slot] = fact;
    }
    return nodesWhere(rule, facts);
  };
}
