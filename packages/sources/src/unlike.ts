import type { Expression, Query } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { isNumeric, Refusal } from '@shardloom/spi';
import type { Edit } from './edits.ts';
import { plainNumber } from './pushdown.ts';
import type { Running, Sourced } from './statement.ts';

// What an engine would take, but not as the client's dialect does.

/** Whether a database should rather run it. Where there is none, these are the engine's. */
export function meansOtherwise({ mounts }: Sourced, query: Query): boolean {
  const names = [
    ...findAll(query, 'call').map(({ name }) => name.name.name),
    ...findAll(query, 'binary').map(({ operator }) => operator),
  ];
  const hasOwn =
    findAll(query, 'variable').length > 0 ||
    findAll(query, 'locking').length > 0 ||
    query.into !== undefined;
  return hasOwn || names.some((name) => mounts.dialect.sources.unlike.test(name));
}

/** These would silently give other rows or digits, so the engine never gets them. */
export function requireAlike({ mounts, sql }: Sourced, query: Query): void {
  const operator = findAll(query, 'binary').find(
    (each) => !each.operator.startsWith('->') && mounts.dialect.sources.unlike.test(each.operator),
  )?.operator;
  const spelt = findAll(query, 'logical').some(({ operands }) =>
    operands.slice(1).some(({ start }, at) => /\|\||&&/.test(sql.slice(operands[at]?.stop, start))),
  );
  const unlimited = findAll(query, 'cast').some(
    ({ type }) => /^(numeric|decimal)$/.test(type.name) && type.modifiers.length === 0,
  );
  if (operator !== undefined)
    throw new Refusal(
      `the operator ${operator} in DuckDB`,
      'Use a function, such as regexp_matches.',
    );
  if (findAll(query, 'like').some((each) => each.operator === 'similar to'))
    throw new Refusal('SIMILAR TO in DuckDB', 'Use LIKE or regexp_matches.');
  if (spelt) throw new Refusal('|| or && between conditions in DuckDB', 'Write OR or AND.');
  if (unlimited)
    throw new Refusal(
      'a cast to a decimal of no stated size in DuckDB',
      'Give its precision and scale, as in decimal(18, 4).',
    );
}

/** An engine's `float` has only single precision. */
export function widerFloats({ sql }: Sourced, query: Query): Edit[] {
  return findAll(query, 'cast').flatMap(({ type: { name, start, stop } }) =>
    name === 'float8' && /^float$/i.test(sql.slice(start, stop))
      ? { start, stop, text: 'double' }
      : [],
  );
}

/** An engine would round `'1.5'` to the type of the column that it meets. */
export function quotedNumbers(
  { references, constants = [] }: Sourced & Partial<Pick<Running, 'constants'>>,
  query: Query,
): Edit[] {
  function isNumber(operand: Expression): boolean {
    if (operand.kind !== 'column') return false;
    const named = references
      .flatMap(({ table }) => table.columns)
      .filter(({ name }) => name.toLowerCase() === operand.name.name.toLowerCase());
    return named.length > 0 && named.every(({ type }) => isNumeric(type));
  }
  function bare(operand: Expression): Edit | [] {
    const constant = operand.kind === 'parameter' ? constants[operand.index] : undefined;
    const given = constant?.kind === 'text' ? constant.text : '';
    const text = operand.kind === 'literal' && operand.type === 'string' ? operand.value : given;
    const { start, stop } = operand;
    return plainNumber.test(text) ? { start, stop, text: ` (${text}) ` } : [];
  }
  const meetings = [
    ...findAll(query, 'binary')
      .filter(({ operator }) => /^([<=>]+|[-+*/%])$/.test(operator))
      .map(({ left, right }) => [left, right]),
    ...findAll(query, 'in').map(({ operand, values }) => [operand, ...values]),
    ...findAll(query, 'between').map(({ operand, low, high }) => [operand, low, high]),
  ];
  return meetings
    .filter((operands) => operands.some(isNumber))
    .flat()
    .flatMap(bare);
}
