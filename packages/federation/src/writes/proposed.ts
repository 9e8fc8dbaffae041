import type { ColumnRef, Insert } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Block, TableColumn } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { baseOf, type Survey } from '../survey.ts';
import { replace, type Edit } from '../text.ts';
import type { Constants } from './constants.ts';

/**
 * In a dialect with no name for the proposed row, an upsert may name the columns of its query.
 * Once that is gone, they are found among the values that were to be inserted.
 */
export function proposedValues(
  survey: Survey,
  { onConflict }: Insert,
  { outputs = [], select }: Block,
  targets: readonly TableColumn[],
  rows: readonly Constants[],
): Edit[] {
  const { statement, dialect } = survey;
  if (!onConflict || dialect.semantics.names.proposedRow !== undefined) return [];
  const ownerOf = ({ qualifiers }: ColumnRef): string | undefined => qualifiers.at(-1)?.name;
  const [only, another] = select?.from ?? [];
  const called = only?.alias ?? (only?.kind === 'table' ? only.name : undefined);

  const strangers = findAll(onConflict, 'column').filter((it) => !statement.column(it));
  return strangers.map((reference) => {
    const { name } = reference.name;
    const at = outputs.findIndex(({ column, expression, owner }) => {
      const starred =
        typeof owner === 'object' ? (owner.node.alias ?? owner.node.name).name.name : owner;
      const spelled = expression?.kind === 'column' ? ownerOf(expression) : starred;
      const its = spelled ?? (another ? undefined : called?.name.name);
      return column?.name === name && [undefined, its].includes(ownerOf(reference));
    });
    const [target, source] = [targets[at], baseOf(outputs[at]?.column)?.base?.column];
    const copied = onConflict.assignments.some(
      ({ targets: [assigned], value }) =>
        value === reference && assigned?.column.name === target?.name,
    );
    const whole =
      target?.type.family === 'integer' &&
      rows.every((row) => /^(-?\d+|NULL)$/.test(row[at] ?? ''));
    if (target && (copied || whole || convertsToItself(survey, source, target)))
      return replace(reference, ` VALUES(${survey.quote(target.name)}) `);
    throw new Refusal(
      `an upsert across shards that uses "${name}" of its query in the update`,
      'Insert that value, and use VALUES(column).',
    );
  });
}

function convertsToItself(
  { staging }: Survey,
  source: TableColumn | undefined,
  target: TableColumn,
): boolean {
  if (!source) return false;
  const [from, to] = [source, target].map((column) => staging.carrier(column)?.stagedAs);
  return from !== undefined && from === to;
}
