import type { AlterAction, ColumnDefinition, Identifier, TypeName } from '@shardloom/ast';
import type { ColumnRule } from '../rule.ts';
import {
  lengthOf,
  storedDefault,
  storedDefinitions,
  storedPosition,
  storedType,
} from './definition.ts';
import { nameOf, refuse, replace, ruleFor, type Editing } from './editing.ts';

const remake = 'Add another column, and copy the values through a client.';

/** An action on an encrypted column becomes one for each of its stored columns. */
export function rewriteAction(editing: Editing, action: AlterAction): void {
  const logical = subjectOf(action);
  const rule = logical && ruleFor(editing, logical);
  const renamedTo =
    action.type === 'renameColumn'
      ? action.to
      : action.type === 'redefineColumn'
        ? action.column.name
        : undefined;
  const becomes = renamedTo && ruleFor(editing, renamedTo);
  const either = rule ?? becomes;
  if (renamedTo && either && rule !== becomes)
    refuse('a change of name to or from', either, remake);
  if (!logical || !rule) return;
  replace(editing, action, storedActions(editing, action, logical, rule).join(', '));
}

/** A server that fills the existing rows with blanks would leave them unreadable. */
export function requireFilled(editing: Editing, { name, constraints }: ColumnDefinition): void {
  const rule = ruleFor(editing, name);
  const has = (type: string): boolean => constraints.some((each) => each.type === type);
  if (rule && editing.dialect.text.fillsBlank && has('notNull') && !has('default'))
    refuse(
      'ADD with NOT NULL and no DEFAULT, of',
      rule,
      "Give it DEFAULT '', and drop that after.",
    );
}

function subjectOf(action: AlterAction): Identifier | undefined {
  if (action.type === 'addColumn') return action.column.name;
  return /Column|Default/.test(action.type) && 'name' in action ? action.name : undefined;
}

function storedActions(
  editing: Editing,
  action: AlterAction,
  logical: Identifier,
  rule: ColumnRule,
): string[] {
  const { sql } = editing;
  const before = sql.slice(action.start, logical.start);
  const after = sql.slice(logical.stop, action.stop);
  const names = rule.parts.map(({ name }) => nameOf(editing, name, logical, rule));
  const defined = (verb: string, column: ColumnDefinition): string[] =>
    storedDefinitions(editing, column, rule).map(
      (text, at) => verb + text + (at === 0 ? storedPosition(editing, after) : ''),
    );

  if (action.type === 'addColumn') return defined(before, action.column);
  if (action.type === 'redefineColumn') {
    requireNoShorter(editing, action.column.type, rule);
    return defined('MODIFY ', action.column);
  }
  if (action.type === 'setColumnType') {
    const { using } = action;
    const source = using?.kind === 'cast' ? using.operand : using;
    const isItself = source?.kind === 'column' && ruleFor(editing, source.name) === rule;
    if (
      using &&
      (!isItself || (using.kind === 'cast' && !editing.dialect.text.isPlain(using.type)))
    )
      refuse('USING for', rule, remake);
    if (using?.kind === 'cast') requireNoShorter(editing, using.type, rule);
    requireNoShorter(editing, action.dataType, rule);
    return rule.parts.map(
      (part, at) =>
        `${before}${names[at] ?? ''} TYPE ${storedType(editing, action.dataType, rule, part)}`,
    );
  }
  if (action.type === 'setDefault')
    return rule.parts.map(
      (part, at) =>
        `${before}${names[at] ?? ''} SET DEFAULT ${storedDefault(editing, action.expression, rule, part)}`,
    );
  if (action.type === 'renameColumn') return refuse('a change of name to or from', rule, remake);
  // Only the cipher column is ever NOT NULL by itself.
  return (/\bSET\s+NOT\s+NULL\b/i.test(after) ? names.slice(0, 1) : names).map(
    (name) => before + name + after,
  );
}

/** No server could tell whether the values still fit. */
function requireNoShorter(editing: Editing, type: TypeName, rule: ColumnRule): void {
  const shown = editing.table.columns.find(({ disguise }) => disguise?.column === rule.column);
  const now = shown?.type.length ?? Infinity;
  if ((lengthOf(editing, type) ?? Infinity) >= now) return;
  refuse('a lower limit on the length of', rule, remake);
}
