import type { Expression } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Cell, TableColumn } from '@shardloom/spi';
import { columnOf, hidesDigits, originOf, Refusal, required } from '@shardloom/spi';
import { isRepeatable, type Survey } from '../survey.ts';

/** A query's column whose values are to be stored, or compared with stored ones. */
export interface Wanted {
  readonly target: TableColumn;
  /** The client's own expression for it, if it has one. */
  readonly expression?: Expression | undefined;
  /** The table's column that it passes on, if it is nothing more. */
  readonly from?: TableColumn | undefined;
  /** What would select it a second time, where that can be done. */
  readonly sql?: string | undefined;
  /** It may have more digits than it shows. */
  readonly rounded?: boolean;
  /** Its query has groups, whose totals may have NULL even in place of a constant. */
  readonly grouped?: boolean;
}

/** SQL constants, which convert on assignment as the values that they stand for would. */
export type Constants = readonly string[];

export const nullConstant = 'NULL';

/** `query` adds the items that it is given to its select list. It may have fewer columns than wanted. */
export async function readConstants(
  survey: Survey,
  wanted: readonly Wanted[],
  query: (more: readonly string[]) => string,
): Promise<Constants[]> {
  const { host, staging, catalog, write } = survey;
  const described = wanted.some(({ rounded }) => rounded) ? await host.describe(query([])) : [];
  const more: string[] = [];
  const places = described.map((source, at) => {
    const { rounded, sql, target } = required(wanted[at], 'a target');
    const exact = rounded && sql && staging.writing.unrounded?.(sql, source, target);
    return exact ? described.length + more.push(exact) - 1 : at;
  });
  const distortions = wanted.flatMap(({ sql, from, target, expression }) => {
    const computed =
      expression && !staysAsTyped(survey, expression) && isRepeatable(survey, expression);
    return (sql && (from ?? computed) && staging.writing.distorted?.(sql, from, target)) || [];
  });
  more.push(...distortions.map(({ test }) => `CASE WHEN ${test} THEN 1 END`));

  const { columns, rows } = await host.read(query(more), staging.writing.readSettings);
  if (rows.length === 0) return [];
  for (const [at, { refusal }] of distortions.entries())
    if (rows.some((row) => row.at(at - distortions.length))) throw refusal;
  const readers = wanted
    .slice(0, columns.length - more.length)
    .map(({ target, expression, grouped }, at): ((row: readonly Cell[]) => string) => {
      if (expression && staysAsTyped(survey, expression))
        return (row) => (grouped && !row[at] ? nullConstant : write(expression));
      const place = places[at] ?? at;
      const source = required(columns[place], 'a column');
      const constant = staging.writing.constant(
        source,
        target,
        (id) => catalog.types.get(id)?.name,
      );
      if (!constant) {
        throw new Refusal(
          `a write across shards that converts a value for "${target.name}" from another type`,
          "Cast it to the column's type.",
        );
      }
      return (row) => {
        const cell = row[place];
        return cell ? constant(cell) : nullConstant;
      };
    });
  return rows.map((row) => readers.map((read) => read(row)));
}

/** It takes its type from the column that it is stored in, which a query by itself could not know. */
export function staysAsTyped({ dialect }: Survey, { kind }: Expression): boolean {
  if (kind === 'parameter') return dialect.syntax.numberedPlaceholders;
  return kind === 'literal' || kind === 'constant' || kind === 'default';
}

/** Whether a value has to be selected a second time, for the digits that it does not show. */
export function needsAllDigits(survey: Survey, expression: Expression | undefined): boolean {
  if (!expression || !hidesDigits(survey, expression)) return false;
  // Selected twice, it would also be assigned twice.
  if (!findAll(expression, 'binary').some(({ operator }) => operator === ':=')) return true;
  throw new Refusal(
    'a write across shards that stores a quotient and assigns a variable in it',
    'Use ROUND or CAST to say how many digits it has.',
  );
}

/** For one of the client's expressions, as `sql` writes it. */
export function wantedOf(
  survey: Survey,
  target: TableColumn,
  expression: Expression,
  sql: string,
): Wanted {
  const from = originOf(columnOf(survey, expression))?.column;
  return { target, expression, from, sql, rounded: needsAllDigits(survey, expression) };
}
