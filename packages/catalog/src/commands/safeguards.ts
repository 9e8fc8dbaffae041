import type { AlterAction } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { LogicalTable, StepChange } from '@shardloom/spi';
import type { Command } from './command.ts';

/** How to keep an ALTER TABLE that one node rejects for its rows from staying on the others. */
export function safeguardOf(
  command: Command,
  table: LogicalTable,
  actions: readonly AlterAction[],
): StepChange['safeguard'] {
  if (actions.every(isReversible)) return 'undo';
  // A copy that took another name would outlive its rehearsal.
  if (actions.some(({ type }) => type === 'renameTable')) return undefined;
  return actions.some((action) => testsRows(command, table, action)) ? 'rehearse' : undefined;
}

/** It leaves every stored value as it is, and every old column's definition. */
function isReversible(action: AlterAction): boolean {
  if (action.type === 'other') return /^(algorithm|lock)$/.test(action.words[0] ?? '');
  const addsOrDrops = ['addColumn', 'addElements', 'addConstraint', 'dropConstraint'];
  return (
    addsOrDrops.includes(action.type) &&
    findAll(action, 'constraint').every(({ type }) => type !== 'primaryKey')
  );
}

function testsRows({ dialect }: Command, table: LogicalTable, action: AlterAction): boolean {
  const tests = ['primaryKey', 'unique', 'check', 'generated'];
  if (findAll(action, 'constraint').some(({ type }) => tests.includes(type))) return true;
  switch (action.type) {
    case 'redefineColumn': {
      const column = table.columns.find(({ name }) => name === action.name.name);
      return column !== undefined && dialect.journal?.narrows(column, action.column) === true;
    }
    // The key goes on with the columns that are left.
    case 'dropColumn':
      return table.parts.some(
        ({ unique }) =>
          unique && unique.columns.length > 1 && unique.columns.includes(action.name.name),
      );
    case 'alterConstraint':
      return table.parts.some(({ name, isIndex }) => name === action.name.name && !isIndex);
    case 'other':
      return action.words[0] === 'convert';
    default:
      return false;
  }
}
