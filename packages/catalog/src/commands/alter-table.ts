import type { AlterAction, AlterTable, Node, Span } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { CommandStep, LogicalTable, Token } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import {
  isDistributed,
  lookUp,
  newPartName,
  omitting,
  rename,
  renameTable,
  replace,
  stepOn,
  targetsOf,
} from './command.ts';
import type { Command, Target } from './command.ts';
import {
  checkConstraints,
  constraintTokens,
  drawsFromSequence,
  keysOf,
  omittedOn,
} from './constraints.ts';

export function alterTable(command: Command, statement: AlterTable): CommandStep[] {
  const { actions } = statement;
  const table = lookUp(command, statement.table.name);
  for (const action of actions) checkAction(command, table, action);
  const declared = {
    table,
    columns: findAll(statement, 'columnDefinition'),
    constraints: findAll(statement, 'constraint'),
  };
  const loose = checkConstraints(command, declared);

  return targetsOf(command, table).flatMap((target) => {
    const omitted = omittedOn(table, target, loose);
    const perAction = actions.map((action) =>
      action.type === 'addConstraint' && omitted.includes(action.constraint)
        ? undefined
        : actionTokens(command, table, action, target),
    );
    const dropped: Span[] = actions.filter((_, index) => !perAction[index]);
    if (dropped.length === actions.length) return [];
    const onColumns = declared.columns.flatMap(({ constraints }) =>
      constraints.filter((constraint) => omitted.includes(constraint)),
    );
    return stepOn(target.dataSource, [
      ...renameTable(command, statement, target),
      ...omitting(actions, dropped),
      ...onColumns.map((constraint) => replace(constraint, '')),
      ...perAction.flatMap((tokens) => tokens ?? []),
      ...constraintTokens(command, declared, target, omitted),
    ]);
  });
}

/** Nothing, if the action is on a constraint that this target does not have. */
function actionTokens(
  command: Command,
  table: LogicalTable,
  action: AlterAction,
  target: Target,
): Token[] | undefined {
  const { type } = action;
  if (type !== 'dropConstraint' && type !== 'alterConstraint' && type !== 'renameConstraint')
    return [];
  const physical = command.catalog.partName(table, action.name.name, target);
  if (physical === undefined) return undefined;
  const tokens = rename(command, action.name, physical);
  if (type !== 'renameConstraint') return tokens;
  return [
    ...tokens,
    ...rename(command, action.to, newPartName(command, table, action.to.name, target)),
  ];
}

const structuralWords = ['inherit', 'attach', 'detach', 'schema', 'index', 'cluster'];

function checkAction(command: Command, table: LogicalTable, action: AlterAction): void {
  const { catalog } = command;
  const refuse = (
    what: string,
    wayRound = 'Make a new table and copy the rows into it.',
  ): never => {
    throw new Refusal(what, wayRound);
  };
  const requireNotKey = (name: string, change: string): void => {
    if (keysOf(table).includes(name.toLowerCase()))
      refuse(`${change} "${name}", the sharding key of "${table.name}"`);
  };
  const requireSameOnCopies = (node: Node | undefined): void => {
    const varying = (node ? findAll(node, 'call') : []).find(
      ({ name }) => catalog.routine(name.name.name)?.behaviour !== 'pure',
    );
    if (!varying || table.placement.kind !== 'replicated') return;
    refuse(
      `${varying.name.name.name}() over the rows of "${table.name}", whose copies could differ`,
      'Add the column plain, fill it with UPDATE, then set its default.',
    );
  };

  switch (action.type) {
    case 'dropColumn': {
      requireNotKey(action.name.name, 'a drop of');
      return;
    }
    case 'renameColumn': {
      requireNotKey(action.name.name, 'a rename of');
      return;
    }
    case 'setColumnType':
      requireNotKey(action.name.name, 'a change of type for');
      {
        requireSameOnCopies(action.using);
        return;
      }
    case 'addColumn':
      if (!table.columns.some(({ name }) => name === action.column.name.name)) {
        requireNotKey(action.column.name.name, 'an addition of');
      }
      if (
        table.placement.kind === 'replicated' &&
        catalog.userType(action.column.type.name)?.hasDefault
      ) {
        refuse(
          `a new column whose type has a default in "${table.name}", whose copies could differ`,
        );
      }
      if (isDistributed(table) && drawsFromSequence(command, action.column)) {
        refuse(
          `a new serial or identity column in "${table.name}": each node would number its own rows`,
        );
      }
      {
        requireSameOnCopies(action.column.constraints.find(({ type }) => type === 'default'));
        return;
      }
    case 'addConstraint':
      if (!action.constraint.index || table.placement.kind !== 'partitioned') return;
      return refuse(
        `USING INDEX on the sharded table "${table.name}"`,
        'List the columns instead.',
      );
    case 'renameTable': {
      const involved = [table, catalog.table(table.schema, action.to.name, [])].find(isDistributed);
      return involved && refuse(`a rename to or from the distributed table "${involved.name}"`);
    }
    case 'other': {
      if (!action.words.some((word) => structuralWords.includes(word))) return;
      const named = catalog.reachedBy([table.name, ...action.words].join(' '), 'write');
      if (named !== undefined)
        refuse(`this ALTER TABLE, which involves the distributed table "${named}"`);
      return;
    }
    case 'setDefault':
    case 'alterColumn':
    case 'dropConstraint':
    case 'alterConstraint':
    case 'renameConstraint':
      return;
  }
}
