import { findAll } from '@shardloom/ast';
import { Deferral } from '@shardloom/spi';
import { suppliedColumns } from './fill/columns.ts';
import type { Planning } from './planning.ts';

/** Each node would count by itself, and a fill can number only the rows that it sees. */
export function requireNumbered(planning: Planning): void {
  const { target, insert } = planning.statement;
  if (!insert || !target || target.table.placement.kind === 'whole') return;
  const awaited = awaitedKey(planning);
  if (awaited !== undefined)
    throw new Deferral(`an insert whose "${awaited}" comes from a subquery`, 'Select it first.');
  const counter = target.table.columns.find((column) => column.counter);
  if (!counter || (insert.rows && insert.columns.includes(counter.name))) return;
  throw new Deferral(
    `an insert into "${target.table.name}" in which each node would count "${counter.name}" by itself`,
    'Give the rows as VALUES.',
  );
}

/** A key that a row of VALUES gets from a subquery, which has to run before any row is numbered. */
export function awaitedKey(planning: Planning): string | undefined {
  const { ast, target, insert } = planning.statement;
  if (!target || !insert?.rows || findAll(ast, 'query').length < 2) return undefined;
  const { rows, columns } = insert;
  return suppliedColumns(planning, target.table).find(({ column, needed }) => {
    const position = needed ? columns.indexOf(column.name) : -1;
    return rows.some(({ node }) => {
      const cell = node?.elements[position];
      return cell && findAll(cell, 'query').length > 0;
    });
  })?.column.name;
}
