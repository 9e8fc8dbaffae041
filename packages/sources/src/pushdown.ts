import type { Expression, FromItem, Select } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Constant, Filter, Pushdown, SourceType } from '@shardloom/spi';
import { isNumeric } from '@shardloom/spi';
import { keepsCapitals } from './folding.ts';
import type { Reference, Running, Sourced } from './statement.ts';

const mirrored: Readonly<Record<string, Filter['operator']>> = {
  '=': '=',
  '<>': '<>',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};
export const plainNumber = /^-?\d+(\.\d+)?$/;

/** The columns that the statement may use. It goes by names, and so may take one that it does not. */
export function columnsUsed({ ast }: Sourced, { node, table }: Reference): number[] {
  const lower = ({ name }: { readonly name: string }): string => name.toLowerCase();
  const own = lower((node.alias ?? node.name).name);
  const joins = findAll(ast, 'join');
  const names = new Set(
    [...findAll(ast, 'column').map(({ name }) => name), ...joins.flatMap(({ using }) => using)].map(
      lower,
    ),
  );
  const starred = findAll(ast, 'star').some(
    ({ qualifiers }) =>
      qualifiers.length === 0 || lower(qualifiers.at(-1) ?? node.name.name) === own,
  );
  const all =
    starred ||
    names.has(own) ||
    Boolean(node.alias?.columns.length) ||
    joins.some(({ natural, alias }) => natural || alias);
  const used = table.columns.flatMap((column, at) => (all || names.has(lower(column)) ? at : []));
  return used.length > 0 ? used : [0];
}

export function pushdownOf(running: Running, reference: Reference): Pushdown {
  const select = findAll(running.ast, 'select').find(({ from }) =>
    from.some((item) => holds(item, reference)),
  );
  const filters =
    select && !reference.node.alias?.columns.length ? filtersIn(running, select, reference) : [];
  return { columns: columnsUsed(running, reference), filters };
}

function holds(item: FromItem, reference: Reference): boolean {
  if (item.kind !== 'join') return item === reference.node;
  return !item.alias && (holds(item.left, reference) || holds(item.right, reference));
}

/** These reject NULL, so they hold even where an outer join would put NULL for a row that they drop. */
function filtersIn(running: Running, { where }: Select, { node, table }: Reference): Filter[] {
  const own = (node.alias ?? node.name).name.name.toLowerCase();
  function filter(
    subject: Expression,
    operator: Filter['operator'] | undefined,
    operands: readonly Expression[],
  ): Filter[] {
    if (
      subject.kind !== 'column' ||
      !operator ||
      (subject.qualifiers.at(-1)?.name.toLowerCase() ?? own) !== own
    )
      return [];
    if (subject.qualifiers.length === 0 && keepsCapitals(subject) && running.others.length > 0)
      return [];
    const column = table.columns.findIndex(
      ({ name }) => name.toLowerCase() === subject.name.name.toLowerCase(),
    );
    const type = table.columns[column]?.type;
    const values = operands.map(
      (operand) => type && cellFor(constantOf(running, operand), type, operator),
    );
    return values.every((value) => value !== undefined) ? [{ column, operator, values }] : [];
  }
  function conjuncts(condition: Expression | undefined): Filter[] {
    if (condition?.kind === 'logical' && condition.operator === 'and')
      return condition.operands.flatMap(conjuncts);
    if (condition?.kind === 'in' && !condition.negated)
      return filter(condition.operand, '=', condition.values);
    if (condition?.kind === 'between' && !condition.negated && !condition.symmetric)
      return [
        ...filter(condition.operand, '>=', [condition.low]),
        ...filter(condition.operand, '<=', [condition.high]),
      ];
    if (condition?.kind !== 'binary') return [];
    const { left, right, operator } = condition;
    const mirror = mirrored[operator];
    return [...filter(left, mirror && mirrored[mirror], [right]), ...filter(right, mirror, [left])];
  }
  return conjuncts(where);
}

function constantOf(running: Running, expression: Expression): Constant | undefined {
  if (expression.kind === 'parameter') return running.constants[expression.index];
  if (expression.kind === 'constant' && expression.value !== null)
    return { kind: 'boolean', text: String(expression.value) };
  if (expression.kind === 'cast' && expression.type.name === 'date')
    return constantOf(running, expression.operand);
  if (
    expression.kind === 'unary' &&
    expression.operator === '-' &&
    expression.operand.kind === 'literal' &&
    expression.operand.type !== 'string'
  )
    return { kind: 'number', text: `-${expression.operand.value}` };
  if (expression.kind !== 'literal' || expression.type === 'bits') return undefined;
  return { kind: expression.type === 'string' ? 'text' : 'number', text: expression.value };
}

/** Gives nothing unless the constant is written just as a cell of the type is. Text has no certain order. */
function cellFor(
  constant: Constant | undefined,
  type: SourceType,
  operator: Filter['operator'],
): string | undefined {
  if (!constant || constant.kind === 'null') return undefined;
  const { kind, text } = constant;
  const equates = operator === '=' || operator === '<>';
  const fits = isNumeric(type)
    ? plainNumber.test(text)
    : type.name === 'date'
      ? /^\d{4}-\d\d-\d\d$/.test(text)
      : kind === type.name && equates;
  return fits ? text : undefined;
}
