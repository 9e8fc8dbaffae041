import type { Statement } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { CatalogStage, CommandPlan, CommandStep } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { alterTable } from './alter-table.ts';
import { stepOn, type Command } from './command.ts';
import { createTable } from './create-table.ts';
import { homeOfNew, requireServerCanRun } from './home-only.ts';
import { createIndex, dropIndex } from './indexes.ts';
import { opaque, runsCodeThatPins } from './opaque.ts';
import { tableCommand } from './table-lists.ts';

type Planned = Omit<CommandPlan, 'warnings'>;

export const planCommand: CatalogStage['planCommand'] = (statement, context, strict) => {
  const command: Command = { ...context, strict, warnings: [] };
  return { ...planSteps(command, statement), warnings: command.warnings };
};

function ddl(
  steps: readonly CommandStep[],
  { temporary = false, concurrently = false } = {},
): Planned {
  return {
    steps,
    changesSchema: !temporary,
    standalone: concurrently,
    effect: temporary ? 'pin' : undefined,
  };
}

function planSteps(command: Command, statement: Statement): Planned {
  switch (statement.kind) {
    case 'createTable':
      return ddl(createTable(command, statement), statement);
    case 'alterTable':
      return ddl(alterTable(command, statement));
    case 'createIndex':
      return ddl(createIndex(command, statement), statement);
    case 'dropIndex':
      return ddl(dropIndex(command, statement), statement);
    case 'createView': {
      requireServerCanRun(command, statement.query, 'a view');
      return ddl(
        [stepOn(homeOfNew(command, statement.name, 'a view', statement.temporary))],
        statement,
      );
    }
    case 'query': {
      const [into] = findAll(statement, 'select').flatMap((select) => select.into ?? []);
      if (!into) break;
      requireServerCanRun(command, statement, 'SELECT INTO');
      return ddl([stepOn(homeOfNew(command, into.table, 'SELECT INTO', into.temporary))], into);
    }
    case 'tableCommand':
      return {
        steps: tableCommand(command, statement),
        changesSchema: statement.command === 'drop',
        standalone: statement.command !== 'drop' && statement.command !== 'truncate',
        effect: undefined,
      };
    case 'opaque': {
      const traits = command.dialect.semantics.classify(statement);
      const steps = opaque(command, statement, traits);
      return {
        ...traits,
        steps,
        effect: runsCodeThatPins(command, statement, traits) ? 'pin' : traits.effect,
      };
    }
    case 'explain': {
      const inner = planSteps(command, statement.statement);
      if (inner.steps.length === 1) return inner;
      break;
    }
    default:
      break;
  }
  throw new Refusal(`this kind of statement (${statement.kind}) here`, 'Run it by itself.');
}
