import type { Node, QueryBody, SetOperation } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { Refusal } from '@shardloom/spi';
import type { Survey } from '../survey.ts';
import { contains, wrap, type Edit } from '../text.ts';
import { outerColumns, selectsOf } from './shapes.ts';

// The operands of set operations.

const marker = 'shardloom_null';

/** A derived table takes a NULL for some other value, unless both sides of its operation may have one. */
export function allowNulls(survey: Survey): Edit[] {
  const { ast, root } = survey.statement;
  const outermost = operationsOf(root.node);
  const lacking = findAll(ast, 'setOperation')
    .filter((it) => it.operator !== 'union' && !outermost.includes(it))
    .flatMap(({ left, right }) => [left, right])
    .filter((it) => selectsOf(it).every(({ items }) => items[0]?.alias?.name !== marker));
  // Those around others wait for the next round, since both may end in the same place.
  return lacking
    .filter((operand) => lacking.every((it) => it === operand || !contains(operand, it)))
    .flatMap((operand) => {
      const others = ', NULL'.repeat(namesOf(survey, operand).length - 1);
      return wrap(
        operand,
        '((',
        `) UNION ALL SELECT NULL AS ${marker}${others} FROM DUAL WHERE FALSE)`,
      );
    });
}

/** A partial count or average is such a computation. A derived table has it done before the rows are sent. */
export function encloseSortedUnion(survey: Survey): Edit[] {
  const operations = operationsOf(survey.statement.root.node);
  const isSorted = (it: QueryBody): boolean =>
    it.kind === 'query' &&
    (it.body.kind === 'select'
      ? it.orderBy.length > 0 && it.body.groupBy.length > 0
      : isSorted(it.body));
  const [whole] = operations;
  if (!whole || !operations.some(({ all, left, right }) => all && [left, right].some(isSorted)))
    return [];
  const names = namesOf(survey, whole);
  const renamed =
    new Set(names).size < names.length ? `(${names.map((_, at) => `c${at}`).join()})` : '';
  return wrap(whole, 'SELECT * FROM (', `) AS shardloom_union${renamed}`);
}

/** In a derived table the limit stays where it belongs, but there the query around it is out of sight. */
export function encloseLimitedSets(survey: Survey): Edit[] {
  return findAll(survey.statement.ast, 'subquery').flatMap(({ form, query }) => {
    const operands = selectsOf(query);
    const isCut = operands.length > 1 && isLimited(query) && operands.some((it) => it.distinct);
    if (form !== 'scalar' || !isCut) return [];
    if (outerColumns(survey, query).length === 0)
      return wrap(query, 'SELECT * FROM (', ') AS shardloom_set');
    throw new Refusal(
      'a correlated subquery with LIMIT over a set operation that has SELECT DISTINCT',
      'Leave out DISTINCT, or use GROUP BY.',
    );
  });
}

function isLimited(body: QueryBody): boolean {
  return body.kind === 'query' && (body.limit !== undefined || isLimited(body.body));
}

/** Those that a body is made of, and none of its subqueries'. */
function operationsOf(body: Node): SetOperation[] {
  if (body.kind === 'query') return operationsOf(body.body);
  return body.kind === 'setOperation'
    ? [body, ...[body.left, body.right].flatMap(operationsOf)]
    : [];
}

function namesOf({ blocks }: Survey, operand: QueryBody): string[] {
  const [first] = selectsOf(operand);
  const outputs = first && blocks.find(({ select }) => select === first)?.outputs;
  if (outputs) return outputs.map(({ name }) => name.toLowerCase());
  throw new Refusal('a set operation on columns that are not known', 'Select them by name.');
}
