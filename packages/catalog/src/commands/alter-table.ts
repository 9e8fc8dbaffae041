import type { AlterAction, AlterTable, Span } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { CommandStep, LogicalTable, Token } from '@shardloom/spi';
import { checkAction, guardsFor, touchesCounter } from './alter-checks.ts';
import {
  changed,
  lookUp,
  newPartName,
  omitting,
  rename,
  renameTable,
  replace,
  restartCounter,
  stepOn,
  targetsOf,
} from './command.ts';
import type { Command, Target } from './command.ts';
import {
  checkConstraints,
  constraintTokens,
  lacksSequences,
  namesSequence,
  omittedOn,
} from './constraints.ts';
import { onIndex } from './indexes.ts';
import { withMarkers } from './markers.ts';
import { oneTime } from './one-time.ts';
import { moveByAlter } from './rename.ts';
import { safeguardOf } from './safeguards.ts';

export function alterTable(command: Command, statement: AlterTable): CommandStep[] {
  const { actions } = statement;
  const { name } = statement.table;
  const table = lookUp(command, name);
  // Where an index's name is unique in its schema, ALTER TABLE serves for it too.
  if (!table.known && table.placement.kind === 'whole') {
    const to = actions.find((action) => action.type === 'renameTable')?.to;
    const steps = onIndex(command, name, to);
    if (steps) return steps;
  }

  for (const action of actions) checkAction(command, table, action);
  if (actions.some((action) => touchesCounter(command, table, action)))
    restartCounter(command, table);
  const declared = {
    table,
    columns: findAll(statement, 'columnDefinition'),
    constraints: findAll(statement, 'constraint'),
    altered: true,
  };
  const loose = checkConstraints(command, declared);
  const move = moveByAlter(command, statement, table);
  const clocks = oneTime(command, table, actions);
  const safeguard = safeguardOf(command, table, actions);

  const steps = targetsOf(command, table).flatMap((target, at) => {
    const omitted = omittedOn(command, declared, target, loose);
    const perAction = actions.map((action) =>
      action.type === 'addConstraint' && omitted.includes(action.constraint)
        ? undefined
        : actionTokens(command, table, action, target),
    );
    const dropped: Span[] = actions.filter((_, index) => !perAction[index]);
    if (dropped.length > 0 && dropped.length === actions.length) return [];
    const inLists = actions.flatMap((action) =>
      action.type === 'addElements' ? omitting(action.elements, omitted) : [],
    );
    const onColumns = declared.columns.flatMap(({ constraints }) =>
      constraints.filter((constraint) => omitted.includes(constraint)),
    );
    const step = stepOn(target.dataSource, [
      ...renameTable(command, statement, target),
      ...(move ? rename(command, move.name, move.to[at]?.table ?? move.name.name) : []),
      ...omitting(actions, dropped),
      ...clocks,
      ...inLists,
      ...onColumns.map((constraint) => replace(constraint, '')),
      ...perAction.flatMap((tokens) => tokens ?? []),
      ...constraintTokens(command, declared, target, omitted),
    ]);
    const prelude = target.shell ? [] : guardsFor(command, table, actions, target);
    const partial = !target.shell && table.placement.kind !== 'replicated';
    const renamed = move?.to[at];
    const change = {
      kind: 'alter',
      tables: [changed(table, target), ...(renamed ? [changed(move.table, renamed)] : [])],
      guards: prelude,
      // A shell has no rows to try it on, and the first copy speaks for the others.
      safeguard: partial || safeguard === 'undo' ? safeguard : undefined,
    } as const;
    return { ...step, prelude, partial, change };
  });
  return withMarkers(command, steps, move?.outcomes ?? []);
}

/** Nothing, if the action is on a constraint that this target does not have. */
function actionTokens(
  command: Command,
  table: LogicalTable,
  action: AlterAction,
  target: Target,
): Token[] | undefined {
  const { catalog, dialect } = command;
  switch (action.type) {
    case 'setDefault': {
      if (!namesSequence(action.expression) || !lacksSequences(command, table, target)) return [];
      return [
        replace(
          action,
          `ALTER COLUMN ${dialect.syntax.identifier(action.name.name, true)} DROP DEFAULT`,
        ),
      ];
    }
    case 'alterColumn': {
      const { sequence } = action;
      return sequence
        ? rename(command, sequence, newPartName(command, table, sequence.name, target))
        : [];
    }
    case 'dropConstraint':
    case 'alterConstraint':
    case 'renameConstraint': {
      const physical = catalog.partName(table, action.name.name, target);
      if (physical === undefined) return undefined;
      const tokens = rename(command, action.name, physical);
      if (action.type !== 'renameConstraint') return tokens;
      return [
        ...tokens,
        ...rename(command, action.to, newPartName(command, table, action.to.name, target)),
      ];
    }
    default:
      return [];
  }
}
