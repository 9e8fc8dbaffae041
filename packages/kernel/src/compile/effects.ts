import type { Call, Expression } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type {
  BoundStatement,
  Catalog,
  StatementContext,
  Values,
  VariableUse,
} from '@shardloom/spi';
import { Refusal, textOf } from '@shardloom/spi';

/** What a query or write does to the connection that runs it. */
export interface Effects {
  readonly settings: readonly {
    readonly name: (values: Values) => string;
    readonly local: boolean;
  }[];
  readonly pins: boolean;
  /** The sequences that it may draw from. */
  readonly draws: readonly ((values: Values) => string)[];
  /** It may draw from others too, which cannot be named. */
  readonly drawsBlindly: boolean;
  readonly readsLastDrawn: boolean;
  readonly variables: VariableUse | undefined;
}

export function effectsOf(
  statement: BoundStatement,
  { catalog, server, dialect: { semantics, supply } }: StatementContext,
): Effects | undefined {
  const having = (effect: string): Call[] =>
    statement.calls.filter((call) => semantics.callEffect(call.name.name.name) === effect);
  const settings = having('setting').map((call) => settingOf(statement, call));
  // Every piece of code is judged, since one that does not pin may still be refused.
  const code = codeRun(statement, catalog);
  const pinsByCode = code.map((text) => semantics.codePins(text));
  const named = having('draw').map((call) => sequenceOf(statement, call));
  const effects = {
    settings,
    pins: pinsByCode.includes(true) || having('pin').length > 0,
    draws: [...named.filter((name) => name !== undefined), ...drawnByDefault(statement)],
    drawsBlindly: named.includes(undefined) || (supply.recall !== undefined && code.some(mayDraw)),
    readsLastDrawn: having('lastDrawn').length > 0,
    variables: semantics.variableUse?.(statement, code, server),
  };
  const { pins, draws, drawsBlindly, readsLastDrawn, variables } = effects;
  const any = settings.length + draws.length > 0 || pins || drawsBlindly || readsLastDrawn;
  return any || variables ? effects : undefined;
}

/** Whether it is sure to change no row. A locking read counts, as it has nothing to commit. */
export function onlyReads(statement: BoundStatement, catalog: Catalog): boolean {
  return (
    (statement.ast.kind === 'query' || statement.ast.kind === 'set') &&
    statement.tables.every(({ written }) => !written) &&
    codeRun(statement, catalog).length === 0
  );
}

/** The server's own code that the statement sets off: routines, triggers, and writes by rule. */
function codeRun({ calls, tables }: BoundStatement, catalog: Catalog): string[] {
  const routines = calls.flatMap(({ name }) => catalog.routine(name.name.name)?.code ?? []);
  const onTables = tables.flatMap(({ table, written }) => [
    ...table.code.filter(({ on }) => written || on === 'read').map(({ text }) => text),
    ...(written && !table.known ? [`UPDATE ${table.name}`] : []),
  ]);
  return [...new Set([...routines, ...onTables])].flatMap((code) => catalog.codeBehind(code));
}

function settingOf(statement: BoundStatement, call: Call): Effects['settings'][number] {
  const [name, , scope] = call.args;
  const operand = name && statement.operand(fixedByWhere(statement, name) ?? name);
  if ((operand?.kind !== 'slot' && operand?.kind !== 'parameter') || scope?.kind !== 'constant') {
    throw new Refusal(
      `${call.name.name.name}() with a computed name or scope`,
      'Give the name as a literal or parameter, and the scope as true or false.',
    );
  }
  return { name: (values) => textOf(operand, values).toLowerCase(), local: scope.value === true };
}

/** pg_dump asks for what only some servers have: `set_config(name, ...) FROM pg_settings WHERE name = 'x'`. */
function fixedByWhere({ ast }: BoundStatement, column: Expression): Expression | undefined {
  if (column.kind !== 'column' || ast.kind !== 'query' || ast.body.kind !== 'select')
    return undefined;
  const { items, where } = ast.body;
  const direct = items.some(
    ({ expression }) => expression.kind === 'call' && expression.args[0] === column,
  );
  if (!direct || where?.kind !== 'binary' || where.operator !== '=') return undefined;
  const { left, right } = where;
  const bare = left.kind === 'column' && left.qualifiers.length + column.qualifiers.length === 0;
  return bare && left.name.name === column.name.name ? right : undefined;
}

function sequenceOf(
  statement: BoundStatement,
  { args }: Call,
): Effects['draws'][number] | undefined {
  let operand = args[0] && statement.operand(args[0]);
  while (operand?.kind === 'cast') operand = operand.operand;
  const named = operand;
  if (named?.kind !== 'slot' && named?.kind !== 'parameter') return undefined;
  return (values) => textOf(named, values);
}

function drawnByDefault({ target, insert, ast }: BoundStatement): Effects['draws'] {
  const asked = findAll(ast, 'default').length > 0;
  return (target?.table.columns ?? []).flatMap(({ name, sequence }) => {
    const omitted = insert !== undefined && !insert.columns.includes(name);
    return sequence !== undefined && (omitted || asked) ? [() => sequence] : [];
  });
}

export function mayDraw(code: string): boolean {
  return /\b(nextval|setval|insert|merge|copy)\b/i.test(code);
}
