import type { CreateTable } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { CommandStep, LogicalTable } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import {
  awayFromHome,
  changed,
  isDistributed,
  lookUp,
  lookUpNew,
  omitting,
  renameTable,
  replace,
  restartCounter,
  stepOn,
  targetsOf,
} from './command.ts';
import type { Command } from './command.ts';
import { checkConstraints, constraintTokens, keysOf, omittedOn } from './constraints.ts';
import { fromQuery, requireUnclaimed, stepsForNew } from './home-only.ts';
import { likeness } from './like.ts';
import { withMarkers } from './markers.ts';

export function createTable(command: Command, statement: CreateTable): CommandStep[] {
  const { table: reference, query, parents, temporary, partitioned } = statement;
  if (query) return fromQuery(command, reference.name, query, 'CREATE TABLE AS', temporary);
  const table = lookUpNew(command, reference.name);
  for (const { name } of parents) requireBeside(command, lookUp(command, name), table);
  if (temporary) return stepsForNew(command, reference.name, 'a temporary table', true).steps;
  if (partitioned || parents.length > 0)
    requireUnclaimed(table, 'a partitioned or inherited table');

  // Such a statement will change nothing, so there is nothing to object to.
  const skipped = table.known && statement.ifNotExists;
  if (!skipped) restartCounter(command, table);
  const isAway = awayFromHome(command, table) !== undefined;
  // Home may have a table of its own by that name, which is no shell and must be left alone.
  const atHome = command.catalog.atHome(table.schema, table.name);
  const withShell = isAway && parents.length === 0 && (atHome.table ? atHome.marker : !table.known);
  const judge = skipped ? { ...command, strict: false, warnings: [] } : command;
  const steps = stepsFor(judge, statement, table, withShell);
  if (isAway && !withShell) return steps;
  return withMarkers(command, steps, [{ ...table, becomes: withShell ? 'shell' : 'table' }]);
}

function requireBeside(command: Command, parent: LogicalTable, table: LogicalTable): void {
  if (!isDistributed(parent) && awayFromHome(command, parent) === awayFromHome(command, table))
    return;
  throw new Refusal(
    `a child or partition of "${parent.name}"`,
    isDistributed(parent) ? 'Let the sharding rule divide it.' : 'Put both on one data source.',
  );
}

function stepsFor(
  command: Command,
  statement: CreateTable,
  table: LogicalTable,
  withShell: boolean,
): CommandStep[] {
  const { elements, text } = statement;
  const columns = elements.filter((element) => element.kind === 'columnDefinition');
  const likes = findAll(statement, 'likeTable');
  const models = likes.map((like) => likeness(command, table, like));
  // Where a model is missing, the server says so.
  if (
    !(table.known && statement.ifNotExists) &&
    likes.every((like) => lookUp(command, like.table.name).known)
  ) {
    requireKeyColumns(table, [
      ...columns.map(({ name }) => name.name),
      ...models.flatMap((model) => model.columns),
    ]);
  }
  const declared = { table, columns, constraints: findAll(statement, 'constraint'), text };
  const loose = checkConstraints(command, declared);

  return targetsOf(command, table, withShell).map((target) => {
    const omitted = omittedOn(command, declared, target, loose);
    const onColumns = omitted.filter((constraint) => !elements.includes(constraint));
    const tokens = [
      ...renameTable(command, statement, target),
      ...models.flatMap((model) => model.tokens(target)),
      ...omitting(elements, omitted),
      ...onColumns.map((constraint) => replace(constraint, '')),
      ...constraintTokens(command, declared, target, omitted),
    ];
    const tables = [changed(table, target)];
    const safeguard = table.known ? undefined : 'undo';
    return stepOn(target.dataSource, tokens, { kind: 'create', tables, safeguard });
  });
}

function requireKeyColumns(table: LogicalTable, columns: readonly string[]): void {
  for (const key of keysOf(table)) {
    // Rules name columns in any case, so two that differ only by case are as bad as none.
    const { length } = columns.filter((name) => name.toLowerCase() === key);
    if (length === 1) continue;
    throw new Refusal(
      `CREATE TABLE "${table.name}" ${length === 0 ? 'without' : 'with more than one of'} its sharding key, "${key}"`,
      'Correct the columns, or shardingColumn in the rule.',
    );
  }
}
