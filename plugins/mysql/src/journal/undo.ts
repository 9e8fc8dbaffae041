import type { JournalDialect } from '@shardloom/spi';
import { quoteName } from '../dialect/quoting.ts';

const name = '`(?:[^`]|``)*`';
const column = new RegExp(`^(${name}) `);

/** How to drop each kind of element, in an order in which none is still needed by another. */
const removals: readonly (readonly [RegExp, string])[] = [
  [new RegExp(`^CONSTRAINT (${name}) FOREIGN KEY `), 'DROP FOREIGN KEY'],
  [new RegExp(`^CONSTRAINT (${name}) CHECK `), 'DROP CONSTRAINT'],
  [new RegExp(`^(?:UNIQUE |FULLTEXT |SPATIAL )?KEY (${name}) `), 'DROP KEY'],
  [column, 'DROP COLUMN'],
];

/** Works from what the server printed before and after, so names that it chose are covered too. */
export const undo: JournalDialect['undo'] = ({ sql, original }, table, current) => {
  if (current === original) return { sql: '', discards: false };
  // IGNORE has deleted the rows that were in the way.
  if (current === undefined || /\bignore\s+table\b/i.test(sql)) return undefined;
  if (original === undefined) return { sql: `DROP TABLE ${quoteName(table)}`, discards: true };

  const [before, after] = [elementsOf(original), elementsOf(current)];
  const added = after.filter((element) => !before.includes(element));
  const lost = before.filter((element) => !after.includes(element));
  const drops = removals.flatMap(([pattern, verb]) =>
    added.flatMap((element) => pattern.exec(element)?.[1] ?? []).map((own) => `${verb} ${own}`),
  );
  if (drops.length < added.length || lost.some((element) => column.test(element))) return undefined;
  const actions = [...drops, ...lost.map((element) => `ADD ${element}`)];
  return {
    sql: actions.length > 0 ? `ALTER TABLE ${quoteName(table)} ${actions.join(', ')}` : '',
    discards: added.some((element) => column.test(element)),
  };
};

/** The server prints each on a line of its own, and escapes line ends inside strings. */
function elementsOf(definition: string): string[] {
  const lines = definition.split('\n');
  const end = lines.findIndex((line) => line.startsWith(')'));
  return lines.slice(1, end).map((line) => line.trim().replace(/,$/, ''));
}
