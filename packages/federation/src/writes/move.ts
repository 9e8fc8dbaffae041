import type { LogicalTable, TableColumn } from '@shardloom/spi';
import { Refusal, required } from '@shardloom/spi';
import type { Survey } from '../survey.ts';
import type { Change, Setting } from './change.ts';
import { nullConstant } from './constants.ts';
import type { Picked } from './pick.ts';
import { rowsPerStep, slices, type Step } from './steps.ts';

/** A row moves by a DELETE and an INSERT, to which nothing else must react. */
function requireMovable(survey: Survey, { bound: { table } }: Change): void {
  const refuse = (why: string): Refusal =>
    new Refusal(
      `an update of the sharding key of "${table.name}", ${why}`,
      'Insert the new row and delete the old one, in one transaction.',
    );
  const { placement } = table;
  if (placement.kind === 'partitioned' && placement.hinted)
    throw refuse('which does not by itself say where a row belongs');
  if (hasTriggers(table)) throw refuse('whose triggers would see a DELETE and an INSERT');
  const follower = survey.catalog
    .referrers(table)
    .find(({ parts }) => parts.some(({ references: to }) => to?.acts && to.name === table.name));
  if (follower) throw refuse(`to which "${follower.name}" has a foreign key with an action`);
}

export function hasTriggers({ code, columns }: LogicalTable): boolean {
  const isDefault = (text: string): boolean => columns.some((it) => it.default?.includes(text));
  return code.some(({ on, text }) => on === 'write' && !isDefault(text));
}

/** The INSERTs that store rows as the update has left them. */
export function reinsertions(
  survey: Survey,
  change: Change,
  rows: readonly Picked[],
  returning: string,
): Step[] {
  if (rows.length > 0) requireMovable(survey, change);
  return slices(rows, rowsPerStep).map((some) => ({
    sql: reinsertion(survey, change, some, returning !== '') + returning,
    restores: some.length,
  }));
}

function reinsertion(
  survey: Survey,
  change: Change,
  rows: readonly Picked[],
  aliased: boolean,
): string {
  const { write, dialect, staging } = survey;
  const { table, node } = change.bound;
  const columns = table.columns.filter(({ computed }) => !computed);
  const cells = columns.map((column): ((row: Picked) => string) => {
    const setting = change.settings.findLast((it) => it.column === column);
    if (setting) return (row) => storedAsGiven(survey, change, setting, row.valueOf(setting));
    if (column.stamped) return () => required(staging.writing.stamp?.(column), 'a stamp');
    return (row) => unnumbered(change, column, row.kept(column));
  });
  return [
    `INSERT INTO ${write(node.name)}`,
    aliased && node.alias && `AS ${write(node.alias.name)}`,
    `(${columns.map(({ name }) => survey.quote(name)).join(', ')})`,
    columns.some(({ alwaysDrawn }) => alwaysDrawn) && dialect.supply.overriding,
    `VALUES ${rows.map((row) => `(${cells.map((cell) => cell(row)).join(', ')})`).join(', ')}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function storedAsGiven(
  survey: Survey,
  change: Change,
  { column, value }: Setting,
  sql: string,
): string {
  const { statement, dialect, host } = survey;
  const operand = statement.operand(value);
  const asks =
    value.kind === 'default' ||
    operand?.kind === 'null' ||
    (operand?.kind === 'parameter' && host.values.parameters[operand.index]?.bytes === null) ||
    (operand && column.counter && dialect.supply.countedAs?.(operand, host.values) === 'next');
  unnumbered(change, column, asks ? nullConstant : sql);
  return sql;
}

/** An insert would take these values as a request for a new key, where an update does not. */
function unnumbered({ bound: { table } }: Change, column: TableColumn, sql: string): string {
  const generated = table.placement.kind === 'partitioned' && table.placement.generated?.column;
  const asks = column.counter
    ? sql === nullConstant || sql === '0'
    : sql === nullConstant && generated === column.name.toLowerCase();
  if (!asks) return sql;
  throw new Refusal(
    `an update that moves a row of "${table.name}" with no value for the generated "${column.name}"`,
    'Give it one.',
  );
}
