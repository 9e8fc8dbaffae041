import type { Expression, Node } from '@shardloom/ast';
import { walk } from '@shardloom/ast';
import type { BoundTable, ColumnType, Parameter, Values } from '@shardloom/spi';
import { originOf } from '@shardloom/spi';
import type { ColumnAlgorithm, Operation } from './algorithms.ts';
import { algorithmsOf, operandSpellings, sameName, spellingsOf, undressed } from './values.ts';
import type { Matching, Spellings } from './values.ts';

type Test = (values: Values) => boolean;

/** Whether some WHERE in the statement lets only shadow rows through. Unset if none ever can. */
export function filterTest(matching: Matching): Test | undefined {
  const tests: (Test | undefined)[] = [];
  walk(matching.statement.ast, (node) => {
    const operation = operationOf(node);
    if (operation && 'where' in node && node.where)
      tests.push(testOf(matching, node.where, operation));
  });
  return any(tests);
}

function operationOf(node: Node): Operation | undefined {
  if (node.kind === 'joinedWrite') return node.assignments.length > 0 ? 'update' : 'delete';
  const { kind } = node;
  return kind === 'select' || kind === 'update' || kind === 'delete' ? kind : undefined;
}

function any(tests: readonly (Test | undefined)[]): Test | undefined {
  const known = tests.filter((test) => test !== undefined);
  return known.length > 0 ? (values) => known.some((test) => test(values)) : undefined;
}

function every(tests: readonly (Test | undefined)[]): Test | undefined {
  const known = tests.filter((test) => test !== undefined);
  if (known.length === 0 || known.length < tests.length) return undefined;
  return (values) => known.every((test) => test(values));
}

function testOf(matching: Matching, where: Expression, operation: Operation): Test | undefined {
  const among = (column: Expression, list: readonly Expression[]): Test | undefined => {
    if (column.kind === 'row') {
      const at = (index: number): Expression[] =>
        list.map((row) => (row.kind === 'row' && row.elements[index]) || row);
      return any(column.elements.map((element, index) => among(element, at(index))));
    }
    const { algorithms, type } = watchersOf(matching, column, operation);
    if (algorithms.length === 0) return undefined;
    return every(list.map((value) => matches(algorithms, spellingsOf(matching, value, type))));
  };
  const inArray = (column: Expression, array: Expression): Test | undefined => {
    const uncast = withoutCasts(array);
    if (uncast.kind === 'array') return among(column, uncast.elements);
    const { algorithms, type } = watchersOf(matching, column, operation);
    const { semantics } = matching.context.dialect;
    const operand = algorithms.length > 0 ? matching.statement.operand(uncast) : undefined;
    if (!operand) return undefined;
    const first = operandSpellings(matching, { kind: 'parameter', index: 0 }, type);
    return (values) => {
      const elements = semantics.elementsOf?.(operand, values) ?? [];
      const isShadow = (element: Parameter): boolean =>
        matchesAny(algorithms, first(values.withFields([element])));
      return elements.length > 0 && elements.every(isShadow);
    };
  };
  const is = (column: Expression, value: boolean): Test | undefined =>
    among(column, [{ kind: 'constant', value, start: 0, stop: 0 }]);

  switch (where.kind) {
    case 'logical': {
      const parts = where.operands.map((part) => testOf(matching, part, operation));
      return where.operator === 'and' ? any(parts) : every(parts);
    }
    case 'binary':
      return ['=', '<=>', 'is not distinct from'].includes(where.operator)
        ? (among(where.left, [where.right]) ?? among(where.right, [where.left]))
        : undefined;
    case 'in':
      return where.negated ? undefined : among(where.operand, where.values);
    case 'quantified': {
      const { operator, quantifier, left, right } = where;
      const isList = operator === '=' && quantifier === 'any' && right.kind !== 'query';
      return isList ? inArray(left, right) : undefined;
    }
    case 'is':
      return !where.negated && /^(true|false)$/.test(where.test)
        ? is(where.operand, where.test === 'true')
        : undefined;
    case 'column':
      return is(where, true);
    default:
      return undefined;
  }
}

function matches(
  algorithms: readonly ColumnAlgorithm[],
  spellings: Spellings | undefined,
): Test | undefined {
  return spellings && ((values) => matchesAny(algorithms, spellings(values)));
}

function matchesAny(algorithms: readonly ColumnAlgorithm[], texts: ReturnType<Spellings>): boolean {
  return texts?.some((text) => algorithms.some((it) => it.matches(text))) === true;
}

/** A cast with a length or precision stays, since it may change the value. */
function withoutCasts(expression: Expression): Expression {
  return expression.kind === 'cast' && expression.type.modifiers.length === 0
    ? withoutCasts(expression.operand)
    : expression;
}

/** The algorithms that look at a column, if the expression is one or its text. */
function watchersOf(
  matching: Matching,
  subject: Expression,
  operation: Operation,
): { algorithms: ColumnAlgorithm[]; type?: ColumnType | undefined } {
  const expression = undressed(subject);
  if (expression.kind === 'cast' && expression.type.name === 'text')
    return watchersOf(matching, expression.operand, operation);
  if (expression.kind !== 'column') return { algorithms: [] };
  const { statement } = matching;
  const column = statement.column(expression);
  const origin = originOf(column);
  const name = origin?.column.name ?? expression.name.name;
  // The catalog may not have heard of a new table or column yet, and the rule still holds for it.
  const tables: readonly BoundTable[] = column ? (origin ? [origin.table] : []) : statement.tables;
  const algorithms = tables
    .flatMap(({ table, written }) => [
      ...algorithmsOf(matching, table, operation),
      ...(written ? [] : algorithmsOf(matching, table, 'select')),
    ])
    .filter((algorithm) => sameName(algorithm.column, name));
  return { algorithms, type: origin?.column.type };
}
