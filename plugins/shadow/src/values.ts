import type { Expression } from '@shardloom/ast';
import type { BoundStatement, ColumnType, LogicalTable, Operand } from '@shardloom/spi';
import type { StatementContext, Values } from '@shardloom/spi';
import type { ColumnAlgorithm, Operation } from './algorithms.ts';
import type { ShadowRule } from './rule.ts';

export interface Matching {
  readonly rule: ShadowRule;
  readonly statement: BoundStatement;
  readonly context: StatementContext;
  /** The client has said that values which cannot be read are not shadow ones. */
  readonly vouched: boolean;
}

/** The ways to write a value: none for NULL, and unset if only a server could tell. */
export type Spellings = (values: Values) => readonly string[] | undefined;

export function algorithmsOf(
  { rule }: Matching,
  table: LogicalTable,
  operation: Operation,
): ColumnAlgorithm[] {
  return (rule.tables.get(table.name.toLowerCase()) ?? [])
    .filter((algorithm) => algorithm.kind === 'column')
    .filter((algorithm) => algorithm.operation === operation);
}

export function sameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

const truth = ['true', '1'];
const falsehood = ['false', '0'];

export function spellingsOf(
  matching: Matching,
  expression: Expression,
  type: ColumnType | undefined,
): Spellings | undefined {
  if (expression.kind === 'constant' && expression.value !== null) {
    const spellings = expression.value ? truth : falsehood;
    return () => spellings;
  }
  const operand = matching.statement.operand(undressed(expression));
  return operand && operandSpellings(matching, operand, type);
}

/** Drops what only says how text compares: COLLATE, BINARY and an introducer of UTF-8. */
export function undressed(expression: Expression): Expression {
  if (expression.kind === 'collate') return undressed(expression.operand);
  if (expression.kind !== 'unary' || !/^(binary$|_utf8)/i.test(expression.operator))
    return expression;
  const { operand } = expression;
  // Bare, these would be a number to a numeric column.
  return operand.kind === 'literal' && operand.type === 'bits' ? expression : undressed(operand);
}

/** The value is read as its column would read it, so that `7`, `'07'` and a bound 7 agree. */
export function operandSpellings(
  { context: { dialect } }: Matching,
  operand: Operand,
  type: ColumnType | undefined,
): Spellings {
  const { semantics } = dialect;
  const readers = (['compare', 'assign'] as const).flatMap((use) =>
    type ? semantics.keyReader(operand, type, use) : [],
  );
  const asText = dialect.text.reader(operand, 'assign');
  const asNumber = semantics.keyReader(operand, semantics.countType, 'compare');
  const isBoolean = /^(bool|tinyint|bit)$/.test(type?.name ?? '');

  function textOf(values: Values): string | null | undefined {
    // A time's key has more digits than anyone would write in a rule.
    for (const read of type?.keyType === 'time' ? [] : readers) {
      const key = read(values);
      if (key) return key.type === 'null' ? null : String(key.value);
    }
    const typed = asText(values) ?? asTyped(operand, values, isBoolean);
    if (typed !== undefined) return typed;
    const key = asNumber(values);
    return key && 'value' in key ? String(key.value) : undefined;
  }
  return (values) => {
    const text = textOf(values);
    if (text === undefined || text === null) return text === null ? [] : undefined;
    if (isBoolean && /^\s*(1|t|true|y|yes|on)\s*$/i.test(text)) return truth;
    return isBoolean && /^\s*(0|f|false|n|no|off)\s*$/i.test(text) ? falsehood : [text];
  };
}

function asTyped(operand: Operand, values: Values, isBoolean: boolean): string | null | undefined {
  switch (operand.kind) {
    case 'null':
      return null;
    case 'slot': {
      const { type, value } = values.literal(operand.index);
      return type === 'bits' && !isBoolean ? undefined : value;
    }
    case 'parameter': {
      const { bytes, format } = values.parameters[operand.index] ?? {};
      if (!bytes || format === 'text') return bytes && bytes.toString();
      return isBoolean && bytes.length === 1 && (bytes[0] ?? 0) < 2 ? String(bytes[0]) : undefined;
    }
    case 'negate': {
      const text = asTyped(operand.operand, values, isBoolean);
      return text && `-${text}`;
    }
    case 'cast':
      // With a length or precision, it may change the value.
      return operand.type.modifiers.length === 0
        ? asTyped(operand.operand, values, isBoolean)
        : undefined;
  }
}
