import type { Decimal } from '@shardloom/spi';
import { inBase10000 } from './numeric.ts';

const significantDigits = 16;
const maxScale = 1000;

/** The server's division of numerics, which rounds halves away from zero. `count` is positive. */
export function average(sum: Decimal, count: bigint): Decimal {
  if (typeof sum === 'string') return sum;
  const scale = quotientScale(sum.digits, sum.scale, count);
  const dividend = (sum.digits < 0n ? -sum.digits : sum.digits) * 10n ** BigInt(scale);
  const divisor = count * 10n ** BigInt(sum.scale);
  const rounded = (2n * dividend + divisor) / (2n * divisor);
  return { digits: sum.digits < 0n ? -rounded : rounded, scale };
}

/** The server guesses the quotient's size from the operands' first digits in base 10000. */
function quotientScale(digits: bigint, scale: number, count: bigint): number {
  const dividend = inBase10000(digits, scale);
  const divisor = inBase10000(count, 0);
  const smaller = (dividend.groups[0] ?? 0) <= (divisor.groups[0] ?? 0);
  const weight = dividend.weight - divisor.weight - Number(smaller);
  return Math.min(Math.max(significantDigits - 4 * weight, scale), maxScale);
}
