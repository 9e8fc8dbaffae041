import type {
  CreateIndex,
  DropIndex,
  Identifier,
  IndexCommand,
  QualifiedName,
} from '@shardloom/ast';
import type { CommandStep, LogicalTable } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import {
  changed,
  lookUp,
  newPartName,
  omitting,
  rename,
  renameTable,
  stepOn,
  targetsOf,
  type Command,
} from './command.ts';
import { checkUnique } from './constraints.ts';

export function createIndex(command: Command, statement: CreateIndex): CommandStep[] {
  const { name, keys, unique } = statement;
  const table = lookUp(command, statement.table.name);
  if (name) command.catalog.requireVisible(name.name);
  if (unique && table.known) {
    const columns = keys.flatMap((key) => (key.kind === 'column' ? [key.name.name] : []));
    checkUnique(command, table, columns, []);
  }
  return targetsOf(command, table).map((target) => {
    const physical = (logical: string): string =>
      command.catalog.partName(table, logical, target) ??
      newPartName(command, table, logical, target);
    const tokens = [
      ...renameTable(command, statement, target),
      ...(name ? rename(command, name, physical(name.name)) : []),
    ];
    const tables = [changed(table, target)];
    return stepOn(target.dataSource, tokens, { kind: 'alter', tables, safeguard: 'undo' });
  });
}

/** One index in each step, which is all that CONCURRENTLY allows. */
export function dropIndex(command: Command, { names, table: on }: DropIndex): CommandStep[] {
  const { catalog } = command;
  return names.flatMap((index) => {
    const alone = omitting(
      names,
      names.filter((other) => other !== index),
    );
    const table = on ? lookUp(command, on.name) : ownerOf(command, index);
    if (!table) return [stepOn(catalog.home, alone)];
    return targetsOf(command, table).flatMap((target) => {
      const physical = catalog.partName(table, index.name.name, target);
      if (physical === undefined) return [];
      const owner = on ? rename(command, on.name.name, target.table) : [];
      const tokens = [...alone, ...rename(command, index.name, physical), ...owner];
      return stepOn(target.dataSource, tokens, { kind: 'alter', tables: [changed(table, target)] });
    });
  });
}

export function indexCommand(command: Command, { name, to }: IndexCommand): CommandStep[] {
  const steps = onIndex(command, name, to);
  if (steps) return steps;
  // ALTER INDEX can rename a table too, and would rename only its shell.
  const table = lookUp(command, name);
  if (table.known && to) {
    throw new Refusal(`ALTER INDEX on the table "${table.name}"`, 'Use ALTER TABLE.');
  }
  return [stepOn(command.catalog.home)];
}

/** Sends a statement about one index to every node that has it. Nothing, if there is no such index. */
export function onIndex(
  command: Command,
  index: QualifiedName,
  to: Identifier | undefined,
): CommandStep[] | undefined {
  const table = ownerOf(command, index);
  if (!table) return undefined;
  if (to) command.catalog.requireVisible(to.name);
  return targetsOf(command, table).flatMap((target) => {
    const physical = command.catalog.partName(table, index.name.name, target);
    if (physical === undefined) return [];
    return stepOn(target.dataSource, [
      ...rename(command, index.name, physical),
      ...(to ? rename(command, to, newPartName(command, table, to.name, target)) : []),
    ]);
  });
}

function ownerOf(
  { catalog, searchPath }: Command,
  { qualifiers, name }: QualifiedName,
): LogicalTable | undefined {
  const owner = catalog.indexOwner(qualifiers.at(-1)?.name, name.name, searchPath);
  if (!owner) catalog.requireVisible(name.name);
  return owner;
}
