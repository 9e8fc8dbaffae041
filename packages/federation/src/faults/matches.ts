import type { Node, Quantified, QueryBody, Select, SelectItem } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { conjunctsOf } from '../facts.ts';
import type { Survey } from '../survey.ts';
import { append, wrap, type Edit } from '../text.ts';
import { comparedBy, selectsOf, underExists } from './shapes.ts';

const having = ' HAVING TRUE ';

/**
 * The server finds false matches once it has made its own index for a subquery's table, and for any outer
 * join whose ON has a subquery that it has made a semijoin of. It does neither where the subquery has a HAVING.
 * An IN of one value that filters a WHERE is safe, and faster without.
 */
export function guardMatches({ statement: { ast } }: Survey): Edit[] {
  const conditions = findAll(ast, 'join').flatMap(({ type, on }) => (type !== 'inner' && on) || []);
  const inOuterJoins = conditions.flatMap((on) => [
    ...findAll(on, 'quantified').flatMap(comparedBy),
    ...underExists(on),
  ]);
  const filters = new Set<Node>(findAll(ast, 'select').flatMap(({ where }) => conjunctsOf(where)));
  const isSemijoin = (test: Quantified): boolean =>
    filters.has(test) && test.operator === '=' && test.quantifier === 'any';
  const tests = findAll(ast, 'quantified');
  const compared = tests.flatMap((test) =>
    comparedBy(test).filter((select) => !isSemijoin(test) || isWide(select)),
  );
  return [
    ...[...new Set([...compared, ...inOuterJoins])]
      .filter((select) => mayEndInHaving(select) && !select.items.some(mayFoldToNull))
      .map((select) => append(select, having)),
    ...[...tests.map(({ right }) => right), ...limitedUnderExists(ast)].flatMap(enclose),
  ];
}

/**
 * Such a server compares with each side of EXCEPT or INTERSECT by itself, and goes wrong with ALL, or
 * where a column may be NULL, as every staged one may. A derived table has it finish the operation first.
 */
function enclose(right: Node): Edit[] {
  if (right.kind !== 'query' || !subtracts(right)) return [];
  const items = selectsOf(right)[0]?.items ?? [];
  const isCounted = items.length > 0 && items.every(({ expression }) => expression.kind !== 'star');
  const names = isCounted ? `(${items.map((_, at) => `c${at}`).join()})` : '';
  return wrap(right, 'SELECT * FROM (', `) AS shardloom_set${names}${having}`);
}

/** EXISTS asks for one row, and the server would apply that to an operand that has a LIMIT of its own. */
function limitedUnderExists(ast: Node): Node[] {
  return findAll(ast, 'subquery').flatMap(({ form, query }) =>
    form === 'exists' && findAll(query.body, 'limit').length > 0 ? query : [],
  );
}

function subtracts(body: QueryBody): boolean {
  if (body.kind === 'query') return subtracts(body.body);
  if (body.kind !== 'setOperation') return false;
  return body.operator !== 'union' || subtracts(body.left) || subtracts(body.right);
}

function isWide({ items }: Select): boolean {
  return items.length > 1 || items.some(({ expression }) => expression.kind === 'star');
}

function mayEndInHaving({ from, having, windows }: Select): boolean {
  return from.length > 0 && !having && windows.length === 0;
}

/** Beside a HAVING, the server overlooks a NULL that it can work out in advance. */
function mayFoldToNull({ expression }: SelectItem): boolean {
  const varies =
    findAll(expression, 'column').length > 0 ||
    findAll(expression, 'call').some(({ star }) => star);
  return !varies && !['literal', 'star'].includes(expression.kind);
}
