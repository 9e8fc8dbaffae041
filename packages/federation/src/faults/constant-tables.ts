import { findAll, type Node, type Query, type Select } from '@shardloom/ast';
import { isAggregate, ownCalls } from '@shardloom/spi';
import type { Survey } from '../survey.ts';
import { contains, wrap, type Edit } from '../text.ts';
import {
  allRows,
  comparedBy,
  namedQueries,
  outerColumns,
  rollsUp,
  selectsOf,
  underExists,
} from './shapes.ts';

const single = 'shardloom_single';
/** One row, which the server takes for two. */
const unsettled = '(SELECT 1 UNION SELECT 1) AS shardloom_twice';

/**
 * The server reads a derived table of one row just once. For an aggregate over no rows it sets every table to
 * NULL, and undoes that only when it is asked for a further row. Under ROLLUP it filters the total by the row's
 * value, not by NULL. A table that may have more rows is read anew.
 */
export function unsettleSingleRows(survey: Survey): Edit[] {
  const { ast, root } = survey.statement;
  const repeated = leftEarly(survey).filter(
    (select) => isOneGroup(survey, select) && outerColumns(survey, select).length > 0,
  );
  const totalled = findAll(ast, 'select').filter((it) => rollsUp(it) && it !== root.select);
  const exposed = [...repeated, ...totalled].flatMap(({ from }) => from);
  const readsCommon = exposed
    .flatMap((item) => findAll(item, 'table'))
    .some((table) => !survey.tablesByNode.has(table));
  const marked = findAll(ast, 'derived').filter(({ alias }) => alias?.name.name === single);
  const isDone = (query: Query): boolean =>
    marked.some((it) => it.query === query || selectsOf(query)[0]?.from[0] === it);
  const common = readsCommon ? findAll(ast, 'commonTable') : [];
  const tables = namedQueries(ast).filter(
    (it) =>
      [...exposed, ...common].some((place) => contains(place, it)) &&
      mayBeOneRow(survey, it) &&
      !isDone(it) &&
      outerColumns(survey, it).length === 0,
  );
  return tables.flatMap((query) =>
    wrap(
      query,
      `SELECT ${single}.* FROM (`,
      `) AS ${single}${namesFor(ast, query)}, ${unsettled}${allRows}`,
    ),
  );
}

/** Where a table lists its columns, those of its query may share a name. */
function namesFor(ast: Node, query: Query): string {
  const listed =
    findAll(ast, 'derived').find((it) => it.query === query)?.alias?.columns ??
    findAll(ast, 'commonTable').find((it) => it.statement === query)?.columns;
  return listed?.length ? `(${listed.map((_, at) => `c${at}`).join()})` : '';
}

/** Subqueries whose reader may stop at the first row. */
function leftEarly({ statement: { ast } }: Survey): Select[] {
  return [
    ...findAll(ast, 'quantified').flatMap(comparedBy),
    ...underExists(ast),
    ...findAll(ast, 'query').flatMap((query) => (query.limit ? selectsOf(query) : [])),
  ];
}

function isOneGroup(survey: Survey, { groupBy, items, having }: Select): boolean {
  const calls = ownCalls(having ? [...items, having] : items);
  return groupBy.length === 0 && calls.some((call) => !call.over && isAggregate(survey, call));
}

function mayBeOneRow(survey: Survey, query: Query): boolean {
  const [select, another] = selectsOf(query);
  const isOne = select && !another && (select.from.length === 0 || isOneGroup(survey, select));
  return isOne === true || query.limit !== undefined;
}
