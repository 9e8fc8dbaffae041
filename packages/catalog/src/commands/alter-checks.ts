import type {
  AlterAction,
  ColumnDefinition,
  Identifier,
  Node,
  TextOptions,
  TypeName,
} from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { LogicalTable, TableColumn } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { isDistributed, type Command, type Target } from './command.ts';
import { drawsFromSequence, keysOf, looseKeyCollation, namesSequence } from './constraints.ts';

/** The words of an unparsed action that ties a table to others, or moves it. */
const structural = /\b(inherit|attach|detach|schema|exchange|union|convert (partition|table))\b/;

/** Refuses a change that would misplace rows, or leave the nodes of a table unlike each other. */
export function checkAction(command: Command, table: LogicalTable, action: AlterAction): void {
  const { catalog } = command;
  switch (action.type) {
    case 'dropColumn':
      requireNotKey(table, action.name, 'a drop of');
      return;
    case 'renameColumn':
      requireNotKey(table, action.name, 'a rename of');
      return;
    case 'setColumnType': {
      const { name, dataType, using, collation } = action;
      if (using && !isJust(using, name, dataType)) requireNotKey(table, name, 'new values for');
      requireSameRoutes(command, table, name, dataType, undefined);
      const isLoose = collation && catalog.collation(collation.name.name)?.deterministic === false;
      if (isLoose && isKey(table, name)) looseKeyCollation(command, name.name);
      requireSameOnCopies(command, table, using);
      return;
    }
    case 'redefineColumn': {
      const { name, column } = action;
      if (column.name.name !== name.name) requireNotKey(table, name, 'a rename of');
      if (column.constraints.some(({ type }) => type === 'generated'))
        requireNotKey(table, name, 'new values for');
      requireSameRoutes(command, table, name, column.type, column.text);
      return;
    }
    case 'addColumn':
    case 'addElements':
      for (const column of findAll(action, 'columnDefinition'))
        checkNewColumn(command, table, column);
      return;
    case 'other': {
      const words = action.words.join(' ');
      if (words.startsWith('set schema ')) catalog.requireVisible(action.words.at(-1) ?? '');
      const textKey = table.columns.find(
        ({ name, type }) => type.keyType === 'text' && keysOf(table).includes(name),
      );
      if (textKey && words.startsWith('convert to'))
        requireNotKey(table, textKey, 'a conversion of');
      const named = structural.test(words) && catalog.reachedBy(`${table.name} ${words}`, 'write');
      if (!named) return;
      throw refusal(`this ALTER TABLE, which involves the distributed table "${named}"`);
    }
    case 'addConstraint':
    case 'renameTable':
    case 'setDefault':
    case 'alterColumn':
    case 'dropConstraint':
    case 'alterConstraint':
    case 'renameConstraint':
      return;
  }
}

/** Statements that fail before a node gives a stored key another value, or numbers rows by itself. */
export function guardsFor(
  command: Command,
  table: LogicalTable,
  actions: readonly AlterAction[],
  target: Target,
): string[] {
  return actions.flatMap((action) => {
    if (action.type !== 'redefineColumn' || !isDistributed(table)) return [];
    const column = columnNamed(table, action.name);
    const startsCounting = !column?.counter && drawsFromSequence(command, action.column);
    if (!column || !(startsCounting || isKey(table, action.name))) return [];
    return command.dialect.schema.guardValues?.(target.table, column, action.column) ?? [];
  });
}

export function touchesCounter(
  command: Command,
  table: LogicalTable,
  action: AlterAction,
): boolean {
  if (action.type === 'other') return action.words.includes('auto_increment');
  const replaces = action.type === 'dropColumn' || action.type === 'redefineColumn';
  if (replaces && columnNamed(table, action.name)?.counter) return true;
  return findAll(action, 'columnDefinition').some((column) => drawsFromSequence(command, column));
}

function columnNamed({ columns }: LogicalTable, { name }: Identifier): TableColumn | undefined {
  return columns.find((column) => column.name === name);
}

/** Migration tools spell out the cast that the server would make anyway. */
function isJust(using: Node, column: Identifier, type: TypeName): boolean {
  const spelled = ({ name, modifiers }: TypeName): string =>
    [name, ...modifiers.map((each) => (each.kind === 'literal' ? each.value : '?'))].join();
  const operand =
    using.kind === 'cast' && spelled(using.type) === spelled(type) ? using.operand : using;
  return operand.kind === 'column' && operand.name.name === column.name;
}

function requireSameRoutes(
  { dialect }: Command,
  table: LogicalTable,
  name: Identifier,
  type: TypeName,
  text: TextOptions | undefined,
): void {
  const column = isKey(table, name) ? columnNamed(table, name) : undefined;
  if (!column || dialect.schema.routesAlike(column, type, text)) return;
  requireNotKey(table, name, 'a change of type that could move rows for');
}

function refusal(what: string): Refusal {
  return new Refusal(what, 'Make a new table and copy the rows into it.');
}

function checkNewColumn(command: Command, table: LogicalTable, column: ColumnDefinition): void {
  if (!table.columns.some(({ name }) => name === column.name.name)) {
    requireNotKey(table, column.name, 'an addition of');
  }
  if (
    table.placement.kind === 'replicated' &&
    command.catalog.userType(column.type.name)?.hasDefault
  ) {
    throw refusal(
      `a new column whose type has a default in "${table.name}", whose copies could differ`,
    );
  }
  const value = column.constraints.find(({ type }) => type === 'default')?.expression;
  if (isDistributed(table) && (drawsFromSequence(command, column) || namesSequence(value))) {
    throw refusal(
      `a new serial or identity column in "${table.name}": each node would number its own rows`,
    );
  }
  requireSameOnCopies(command, table, value);
}

function isKey(table: LogicalTable, { name }: Pick<Identifier, 'name'>): boolean {
  return keysOf(table).includes(name.toLowerCase());
}

function requireNotKey(
  table: LogicalTable,
  { name }: Pick<Identifier, 'name'>,
  change: string,
): void {
  const generated = table.placement.kind === 'partitioned' && table.placement.generated?.column;
  if (change === 'a rename of' && name.toLowerCase() === generated)
    throw refusal(`a rename of "${name}", which the key generator of "${table.name}" fills`);
  if (!isKey(table, { name })) return;
  throw refusal(`${change} "${name}", the sharding key of "${table.name}"`);
}

function requireSameOnCopies(
  { catalog }: Command,
  table: LogicalTable,
  node: Node | undefined,
): void {
  const steady = ['pure', 'clock', ...(table.placement.kind === 'replicated' ? [] : ['random'])];
  const varying = (node ? findAll(node, 'call') : []).find(
    ({ name }) => !steady.includes(catalog.routine(name.name.name)?.behaviour ?? ''),
  );
  if (!varying || !isDistributed(table)) return;
  throw new Refusal(
    `${varying.name.name.name}() over the rows of "${table.name}", whose nodes would each have their own answer`,
    'Add the column plain, fill it with UPDATE, then set its default.',
  );
}
