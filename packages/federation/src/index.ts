import { findAll } from '@shardloom/ast';
import type { Federate, Federated } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { guardFaults, rephraseFaults } from './faults/index.ts';
import { divide } from './fragments.ts';
import { keepNames } from './outputs.ts';
import { fetchAll } from './schedule.ts';
import { simplify } from './simplify.ts';
import { surveyOf, type Survey } from './survey.ts';
import { editing, type Edit, type Writer } from './text.ts';
import { federateWrite } from './writes/index.ts';

/** One step at a time: the statement that it makes comes here again if it has to. */
export const federate: Federate = async (statement, context, host) => {
  const survey = surveyOf(statement, context, host);
  if (findAll(statement.ast, 'explain').length > 0) return undefined;
  return federateWrite(survey, () => simplifyOrStage(survey));
};

async function simplifyOrStage(survey: Survey): Promise<Federated | undefined> {
  if (survey.staged.size === 0) return undefined;
  requireNoSystemColumns(survey);
  const rephrased = rephraseFaults(survey);
  const simpler = rephrased.length > 0 ? rephrased : await simplify(survey);
  return simpler.length > 0 ? { sql: edited(survey, simpler) } : stage(survey);
}

/** Puts the rows of fragments in place of the tables that cannot stay. */
async function stage(survey: Survey): Promise<Federated | undefined> {
  const { fragments, edits } = await divide(survey);
  const fetched = [...(await fetchAll(survey, fragments))];
  const staged = fetched.flatMap(([fragment, rows]) => fragment.stage?.(rows) ?? []);
  if (staged.length === 0) return undefined;
  const count = fetched.reduce((sum, [, rows]) => sum + rows.length, 0);
  const writes = survey.statement.tables.some(({ written }) => written);
  return {
    sql: edited(survey, [...edits, ...staged, ...guardFaults(survey, [...edits, ...staged])]),
    settings: survey.staging.settings(writes ? 0 : count),
  };
}

function edited(survey: Survey, edits: readonly Edit[]): string {
  const names = keepNames(survey, findAll(survey.statement.ast, 'selectItem'), edits);
  // An insertion at either end counts as inside a span that goes past it.
  const write: Writer = ({ start, stop }) => survey.write({ start: Math.max(start, 0), stop });
  return editing(write, [...edits, ...names])({ start: -1, stop: survey.host.sql.length + 1 });
}

function requireNoSystemColumns({ statement, dialect }: Survey): void {
  const name = statement.undeclared.find((column) => dialect.semantics.systemColumn(column));
  if (name !== undefined)
    throw new Refusal(`the system column ${name} across shards`, 'Use the primary key.');
}
