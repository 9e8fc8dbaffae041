import type { SetVariable, Statement, Variable } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundStatement, Semantics, VariableUse } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { effectsOfCode } from './in-code.ts';
import { canonicalName, lastInsertId } from './names.ts';

/** They act once, or cannot be read back. */
const unreplayable =
  /^(insert_id|rand_seed[12]|gtid_(next|seq_no)|pseudo_\w+|(character_set|collation)_database|found_rows|profiling)$/;

const nothing: VariableUse = {
  sets: [],
  clears: [],
  readsDrawn: false,
  reportsDrawn: false,
  countsAll: false,
  allOrNothing: false,
  controlsTransaction: false,
};

export const variableUse: NonNullable<Semantics['variableUse']> = (statement, code, server) => {
  const own = 'ast' in statement ? ofData(statement) : ofCommand(statement);
  const inCode = code.map(effectsOfCode);
  const setInCode = inCode.flatMap(({ sets }) => sets);
  const sets = [...new Set([...own.sets, ...setInCode].map((name) => canonicalName(name, server)))];
  const stuck =
    sets.find((name) => unreplayable.test(name)) ?? setInCode.find((name) => name === 'timestamp');
  if (stuck)
    throw new Refusal(`SET ${stuck}, which no other connection could be given`, 'Leave it out.');

  // Results have a collation too, which cannot be read back, so they are given theirs anew.
  const recodes = sets.some((name) => /^(character_set_results|collation_connection)$/.test(name));
  const use = {
    ...own,
    sets,
    clears: recodes ? [...own.clears, 'character_set_results'] : own.clears,
    // An id that may not change is read back as the client's own only if it was that before.
    readsDrawn:
      own.readsDrawn ||
      sets.includes(lastInsertId) ||
      code.some((text) => /last_insert_id|@@identity/i.test(text)),
    controlsTransaction:
      own.controlsTransaction ||
      (!('ast' in statement) && inCode.some((effects) => effects.controlsTransaction)),
  };
  const matters =
    sets.length + use.clears.length > 0 ||
    use.readsDrawn ||
    use.reportsDrawn ||
    use.countsAll ||
    use.controlsTransaction;
  return matters ? use : undefined;
};

function ofCommand(statement: Statement): VariableUse {
  // A procedure's inserts change the last id, and SHOW VARIABLES lists it.
  if (statement.kind === 'opaque')
    return {
      ...nothing,
      sets: /^(call|do|begin)$/.test(statement.words[0] ?? '') ? [lastInsertId] : [],
    };
  const use = ofSyntax(statement);
  return statement.kind === 'show' && statement.subject === 'variables'
    ? { ...use, readsDrawn: true }
    : use;
}

function ofData(statement: BoundStatement): VariableUse {
  const use = ofSyntax(statement.ast);
  if (use.sets.includes(lastInsertId)) return use;
  const draws = drawsId(statement);
  return draws === 'maybe'
    ? { ...use, sets: [...use.sets, lastInsertId] }
    : { ...use, reportsDrawn: draws === 'surely' };
}

function ofSyntax(ast: Statement): VariableUse {
  const idCalls = findAll(ast, 'call').filter(({ name }) => name.name.name === lastInsertId);
  const restartsClock = ast.kind === 'set' && setsClockGoing(ast);
  const assigned = assignedBy(ast).filter((name) => !restartsClock || name !== 'timestamp');
  // A load's variables carry fields to its SET, and each shard sees only some of the rows.
  const scratch =
    ast.kind === 'copy'
      ? ast.columns.map(({ name }) => name).filter((name) => name.startsWith('@'))
      : [];
  const isId = ({ scope, name }: Variable): boolean =>
    scope !== 'user' && /^(last_insert_id|identity)$/.test(name);
  return {
    sets: idCalls.some(({ args }) => args.length > 0) ? [...assigned, lastInsertId] : assigned,
    clears: restartsClock ? ['timestamp'] : scratch,
    allOrNothing: ast.kind === 'set',
    readsDrawn: idCalls.length > 0 || findAll(ast, 'variable').some(isId),
    reportsDrawn: false,
    countsAll: findAll(ast, 'query').some(({ modifiers }) =>
      modifiers?.includes('sql_calc_found_rows'),
    ),
    // Beside others, it could commit at home and yet be refused or undone.
    controlsTransaction:
      ast.kind === 'set' && assigned.includes('autocommit') && (ast.assignments ?? []).length > 1,
    autocommit: ast.kind === 'set' ? autocommitAfter(ast) : undefined,
  };
}

function autocommitAfter({ assignments = [] }: SetVariable): VariableUse['autocommit'] {
  const value = assignments.findLast(
    ({ variable }) => variable.scope !== 'user' && variable.name === 'autocommit',
  )?.value;
  if (!value) return undefined;
  const word =
    value.kind === 'column'
      ? value.name.name
      : value.kind === 'literal' || value.kind === 'constant'
        ? String(value.value)
        : '';
  if (/^(1|on|true)$/i.test(word)) return 'on';
  return /^(0|off|false)$/i.test(word) ? undefined : 'computed';
}

/** An OK packet's id may also be one that a row brought, or that an upsert met. */
function drawsId({
  target,
  insert,
  root: { node },
}: BoundStatement): 'surely' | 'maybe' | undefined {
  if (!insert || target?.table.placement.kind !== 'whole') return undefined;
  const counter = target.table.columns.find((column) => column.counter);
  if (!counter) return target.table.known && target.table.code.length === 0 ? undefined : 'maybe';
  const plain =
    node.kind === 'insert' &&
    !node.onConflict &&
    node.returning.length === 0 &&
    target.table.code.length === 0;
  return plain && insert.rows?.every((row) => row.operand(counter)?.kind === 'null')
    ? 'surely'
    : 'maybe';
}

function assignedBy(ast: Statement): string[] {
  const inExpressions = findAll(ast, 'binary').flatMap(({ operator, left }) =>
    operator === ':=' && left.kind === 'variable' ? [left] : [],
  );
  const into = findAll(ast, 'into').flatMap(({ variables }) => variables);
  const names = [...inExpressions, ...into].map(({ name }) => `@${name}`);
  if (ast.kind !== 'set') return names;
  for (const { variable } of ast.assignments ?? []) requireOfSession(variable);
  return [...names, ...ast.names];
}

function requireOfSession({ scope, name, start, stop }: Variable): void {
  if (scope === 'global')
    throw new Refusal(
      `SET GLOBAL ${name}, which acts on a whole server`,
      'Run it on each data source.',
    );
  // With signs and no scope, these are set for the connection's next transaction, whoever's that is.
  if (
    scope === 'default' &&
    stop - start > name.length &&
    /^(tx|transaction)_(isolation|read_only)$/.test(name)
  ) {
    throw new Refusal(`SET @@${name}`, 'Use SET TRANSACTION, or SET SESSION.');
  }
}

/** A running clock reads back just like one that has been stopped. */
function setsClockGoing({ assignments = [] }: SetVariable): boolean {
  const value = assignments.findLast(
    ({ variable }) => variable.scope !== 'user' && variable.name === 'timestamp',
  )?.value;
  return value?.kind === 'default' || (value?.kind === 'literal' && Number(value.value) === 0);
}
