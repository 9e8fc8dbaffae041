import type { Expression } from '@shardloom/ast';
import type { Operand } from '@shardloom/spi';

/** Says where each known value will be found. It reads no literal, so it guards none. */
export function operandFinder(
  slots: readonly number[],
): (expression: Expression) => Operand | undefined {
  const slotAt = new Map<number | undefined, number>();
  for (let index = 0; index * 2 < slots.length; index++) slotAt.set(slots[index * 2], index);

  return function find(expression): Operand | undefined {
    switch (expression.kind) {
      case 'literal': {
        const index = slotAt.get(expression.start);
        return index === undefined ? undefined : { kind: 'slot', index };
      }
      case 'parameter':
        return { kind: 'parameter', index: expression.index };
      case 'constant':
        return expression.value === null ? { kind: 'null' } : undefined;
      case 'unary': {
        const operand = expression.operator === '-' ? find(expression.operand) : undefined;
        return operand && { kind: 'negate', operand };
      }
      case 'cast': {
        const operand = find(expression.operand);
        return operand && { kind: 'cast', operand, type: expression.type };
      }
      default:
        return undefined;
    }
  };
}
