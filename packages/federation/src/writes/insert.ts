import type { Insert, Query } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Block, BoundTable, Completion, Federated, TableColumn } from '@shardloom/spi';
import { originOf, Refusal, required } from '@shardloom/spi';
import { nameOf, outsideRefs, type Survey } from '../survey.ts';
import { editing, replace, withParentheses, type Edit } from '../text.ts';
import { needsAllDigits, readConstants, wantedOf, type Wanted } from './constants.ts';
import { proposedValues } from './proposed.ts';
import { nothingFrom, requireSameText, shown, underLocks, withOf } from './reading.ts';

/** Makes an insert's rows constants, by which they can be numbered and routed. */
export async function insertConstants(
  survey: Survey,
  node: Insert,
  { table }: BoundTable,
): Promise<Federated | undefined> {
  const { source } = node;
  if (!source || node.columns.some(({ path }) => path)) return undefined;
  const listed = node.columns.map(({ column }) =>
    table.columns.find(({ name }) => name === column.name),
  );
  const targets = listed.length > 0 ? listed : table.columns.filter(({ invisible }) => !invisible);
  if (!targets.every((column) => column !== undefined)) return undefined;
  const rows = survey.statement.insert?.rows;
  return rows ? fromCells(survey, node, source, targets) : fromQuery(survey, node, source, targets);
}

/** Below what any server allows in a select list. */
const cellsPerQuery = 500;

async function fromCells(
  survey: Survey,
  node: Insert,
  source: Query,
  targets: readonly TableColumn[],
): Promise<Federated | undefined> {
  const write = underLocks(survey, survey.write);
  const cells = (survey.statement.insert?.rows ?? []).flatMap((row) =>
    (row.node?.elements ?? []).flatMap((cell, at) => {
      const target = targets[at];
      return target && findAll(cell, 'query').length > 0 ? { cell, target } : [];
    }),
  );
  if (cells.length === 0 || cells.some(({ cell }) => outsideRefs(survey, cell, node).length > 0))
    return undefined;
  // A cell may name the row's other columns, which a query by itself does not have.
  const own = survey.statement.target;
  if (findAll(source, 'column').some((it) => survey.statement.column(it)?.base?.table === own))
    return undefined;

  const edits: Edit[] = [];
  for (let first = 0; first < cells.length; first += cellsPerQuery) {
    const some = cells.slice(first, first + cellsPerQuery);
    const wanted = some.map(({ cell, target }) => wantedOf(survey, target, cell, write(cell)));
    requireSameText(survey, [source], wanted);
    const query = (more: readonly string[]): string =>
      `${withOf(node, write)}SELECT ${[...some.map(({ cell }) => write(cell)), ...more].join(', ')}`;
    if (survey.host.looking)
      return shown(query([]), 'the rows are then inserted with these values');
    const [values = []] = await readConstants(survey, wanted, query);
    edits.push(
      ...some.map(({ cell }, at) => replace(cell, ` ${required(values[at], 'a value')} `)),
    );
  }
  return { sql: rewritten(survey, node, edits) };
}

async function fromQuery(
  survey: Survey,
  node: Insert,
  source: Query,
  targets: readonly TableColumn[],
): Promise<Federated | undefined> {
  const { host, statement, dialect } = survey;
  const span = withParentheses(host.sql, source);
  const inner = unwrapped(source);
  const isPlain = !inner.with && !inner.limit && inner.orderBy.length === 0;
  if (inner !== source && inner.body.kind === 'values' && isPlain)
    return { sql: rewritten(survey, node, [replace(span, ` ${survey.write(inner)} `)]) };
  if (survey.staging.writing.takesAllValues && ordersValues(source))
    throw new Refusal('ORDER BY or LIMIT on the VALUES of an INSERT', 'Leave it out.');

  const block = required(statement.root.parts.at(-1), "an insert's query");
  const wanted = wantedBy(survey, block, targets);
  requireSameText(survey, node.with ? [node.with, source] : [source], wanted);
  // One query cannot have two WITH clauses, and a subquery's order need not be kept.
  const nests = node.with !== undefined && inner.with !== undefined;
  if (nests && inner.orderBy.length > 0) return undefined;
  const query = (more: readonly string[]): string => {
    const write = underLocks(survey, editing(survey.write, selectListEdits(survey, block, more)));
    const own = nests ? `SELECT * FROM (${write(inner)}) AS ${survey.prefix}q0` : write(inner);
    return withOf(node, write) + own;
  };
  if (host.looking) return shown(query([]), 'these rows are then inserted, each where it belongs');

  const rows = await readConstants(survey, wanted, query);
  const values = ` VALUES ${rows.map((row) => `(${row.join(', ') || 'DEFAULT'})`).join(', ')} `;
  const report = ([last]: readonly Completion[]): Completion => {
    const done: Completion =
      rows.length > 0 && last ? last : { kind: 'done', command: 'INSERT', rows: 0 };
    const info = dialect.summarizeInsert?.([done]);
    return { ...done, info: rows.length > 0 ? info : info?.replace(/\d+/g, '0') };
  };
  const sql =
    rows.length > 0
      ? rewritten(survey, node, [
          replace(span, values),
          ...proposedValues(survey, node, block, targets, rows),
        ])
      : nothingFrom(survey, node);
  return { sql, report, held: rows.length === 0 };
}

function ordersValues({ body, orderBy, limit }: Query, ordered = false): boolean {
  const isOrdered = ordered || limit !== undefined || orderBy.length > 0;
  return body.kind === 'query'
    ? ordersValues(body, isOrdered)
    : body.kind === 'values' && isOrdered;
}

function unwrapped(query: Query): Query {
  const { body, orderBy, limit, locking } = query;
  const adds =
    query.with !== undefined || limit !== undefined || orderBy.length + locking.length > 0;
  return body.kind === 'query' && !adds ? unwrapped(body) : query;
}

function wantedBy(
  survey: Survey,
  { select, outputs }: Block,
  targets: readonly TableColumn[],
): Wanted[] {
  const { statement, write } = survey;
  // A server that stores the rows first has rounded them by then.
  const stored =
    select?.distinct === true ||
    statement.tables.some(({ table, written }) => !written && table === statement.target?.table);
  const grouped = Boolean(select?.groupBy.length);
  return targets.slice(0, outputs?.length).map((target, at) => {
    const { expression, column, owner, name = '' } = (select && outputs?.[at]) ?? {};
    const called = typeof owner === 'object' ? nameOf(owner) : owner;
    const path = called === undefined ? [name] : [called, name];
    const sql = expression ? write(expression) : path.map((it) => survey.quote(it)).join('.');
    const rounded = !stored && needsAllDigits(survey, expression ?? column?.output?.expression);
    return { target, expression, from: originOf(column)?.column, sql, rounded, grouped };
  });
}

function selectListEdits({ write }: Survey, { select }: Block, more: readonly string[]): Edit[] {
  const last = select?.items.at(-1);
  return last && more.length > 0 ? [replace(last, [write(last), ...more].join(', '))] : [];
}

/** Its WITH goes unless a clause after the rows may still use it. */
function rewritten(survey: Survey, node: Insert, edits: readonly Edit[]): string {
  const later = [...node.returning, ...(node.onConflict ? [node.onConflict] : [])];
  const unused =
    node.with && later.every((it) => findAll(it, 'query').length === 0)
      ? [replace(node.with, '')]
      : [];
  return editing(survey.write, [...edits, ...unused])({ start: 0, stop: survey.host.sql.length });
}
