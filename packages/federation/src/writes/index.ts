import { findAll } from '@shardloom/ast';
import type { BoundTable, Federated } from '@shardloom/spi';
import { assignmentsOf, Refusal } from '@shardloom/spi';
import type { Survey } from '../survey.ts';
import { editing, replace } from '../text.ts';
import { changeByRows } from './by-rows.ts';
import {
  changesKey,
  changesOf,
  isChanging,
  isLocal,
  requireNoChains,
  type Change,
  type Changing,
} from './change.ts';
import { writeAhead } from './common.ts';
import { insertConstants } from './insert.ts';
import { splitMerge } from './merge.ts';
import type { Stage } from './reading.ts';

/** Takes a write that staging alone would not make exact, or else leaves it to `stage`. */
export async function federateWrite(survey: Survey, stage: Stage): Promise<Federated | undefined> {
  const { root, target, tables, ast } = survey.statement;
  const { node } = root;
  if (node !== ast) return stage();
  const written = tables.filter((table) => table.written);
  if (findAll(node, 'commonTable').some(({ statement }) => statement.kind !== 'query')) {
    const together = written.every(({ table }) => table.placement.kind === 'whole');
    return (together ? await stage() : undefined) ?? writeAhead(survey, stage);
  }
  if (!target) return stage();
  if (written.every(({ table }) => table.placement.kind === 'whole') && !written[1]) return stage();
  const unhidden = withTargetQualified(survey, target);
  if (unhidden) return unhidden;
  if (node.kind === 'insert') return (await insertConstants(survey, node, target)) ?? stage();
  if (node.kind === 'merge') {
    if (node.branches.some(({ action }) => action === 'insert'))
      return splitMerge(survey, node, target);
    return underTableLock(survey, stage);
  }
  return isChanging(node) ? federateChange(survey, node, stage) : stage();
}

/** A WITH cannot hide the target of a write, but would hide it from the queries that are made of that. */
function withTargetQualified(
  { statement: { ast }, write, host, quote }: Survey,
  { node: { name }, table }: BoundTable,
): Federated | undefined {
  const common = 'with' in ast ? ast.with?.tables : undefined;
  const hidden =
    name.qualifiers.length === 0 && common?.some((it) => it.name.name === name.name.name);
  if (!hidden) return undefined;
  const edit = replace(name, ` ${quote(table.schema)}.${write(name)}`);
  return { sql: editing(write, [edit])({ start: 0, stop: host.sql.length }) };
}

/** Staging leaves one statement, which each shard runs under its own locks and with no need of keys. */
async function federateChange(
  survey: Survey,
  node: Changing,
  stage: Stage,
): Promise<Federated | undefined> {
  const { statement, host, held } = survey;
  const copied = statement.target?.table.placement.kind === 'replicated';
  requireNoChains(survey, node);
  if (isSimplest(survey, node)) {
    if (!copied || held) return undefined;
    if (host.looking) return asItIs(survey);
  }
  let changes: Change[];
  try {
    changes = changesOf(survey, node);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const staged = await underTableLock(survey, stage);
    if (staged) return staged;
    throw error;
  }
  const needsRows =
    copied || node.limit !== undefined || changes.length > 1 || changes.some(({ keys }) => keys[0]);
  return (needsRows ? undefined : await stage()) ?? changeByRows(survey, node, changes);
}

/** Stages a write whose rows cannot be locked one by one, and keeps other writers from any copies. */
async function underTableLock(survey: Survey, stage: Stage): Promise<Federated | undefined> {
  const {
    statement: { target },
    host,
    staging,
    held,
  } = survey;
  if (target?.table.placement.kind !== 'replicated') return stage();
  const lock = staging.writing.lockTable?.(survey.write(target.node.name));
  if (lock !== undefined && !held && !host.looking) await host.command(lock);
  const staged = await stage();
  if (staged) return { ...staged, held: true };
  return held ? undefined : asItIs(survey);
}

function asItIs({ write, host }: Survey): Federated {
  return { sql: write({ start: 0, stop: host.sql.length }), held: true };
}

/** Writing by keys would lead to much the same statement, and to the same objection. */
function isSimplest(survey: Survey, node: Changing): boolean {
  const { target, tables } = survey.statement;
  const { where, orderBy = [] } = node;
  const sortsResult = orderBy.length > 0 && node.kind === 'delete' && node.returning.length > 0;
  if (!target || tables.length > 1 || node.from.length > 0 || node.limit || sortsResult)
    return false;
  const assignments = assignmentsOf(node);
  const setsKey = assignments.some(({ targets, value }) =>
    targets.some(({ column }) => changesKey(survey, target, column.name, value)),
  );
  const parts = [...assignments, ...orderBy, ...(where ? [where] : [])];
  const draws = assignments.some(({ value }) => value.kind === 'default') && !survey.held;
  return !setsKey && !draws && parts.every((part) => isLocal(survey, part, target));
}
