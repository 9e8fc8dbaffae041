import type { LiteralValue, TypeName } from '@shardloom/ast';
import type { Settings } from './backend.ts';
import type { ClientFacts } from './session.ts';
import type { Drawn } from './supply.ts';

export type Format = 'text' | 'binary';

/** A parameter as the client sent it. */
export interface Parameter {
  readonly type: number;
  readonly format: Format;
  readonly bytes: Buffer | null;
}

/** What changes from one run of a cached plan to the next. */
export interface Values {
  /** The text of the literal in a slot, as typed. */
  text(slot: number): string;
  literal(slot: number): LiteralValue;
  readonly parameters: readonly Parameter[];
  /** The same, with a row's fields in place of the parameters. */
  withFields(fields: readonly Parameter[]): Values;
  /** The client's own, of which some say how its parameters are encoded. */
  readonly settings: Settings;
  /** What the home source announces, and so what holds where `settings` are silent. */
  readonly server: Settings;
  readonly facts: ClientFacts | undefined;
  readonly drawn: Drawn;
  /** The sequences that the statement itself draws from. */
  readonly drawing?: readonly string[] | undefined;
  /** When the transaction began, in microseconds since 1970. Only for a plan that `fixesClock`. */
  readonly transactionTime: number;
}

/** A value that is known before the statement runs: where to find it, not what it is. */
export type Operand =
  | { readonly kind: 'slot'; readonly index: number }
  | { readonly kind: 'parameter'; readonly index: number }
  | { readonly kind: 'null' }
  | { readonly kind: 'negate'; readonly operand: Operand }
  | { readonly kind: 'cast'; readonly operand: Operand; readonly type: TypeName };

/**
 * A value converted to its column's type, so that `7`, `'7'` and a bound 7 are one key. The width
 * is there because sharding expressions follow Java, whose `int` and `long` hash and wrap apart.
 */
export type Key =
  | { readonly type: 'int' | 'long'; readonly value: bigint }
  | { readonly type: 'text'; readonly value: string }
  /**
   * As `2024-01-31 23:59:59.000000`, so that keys order as their text does. A date is at midnight,
   * and an instant is in the zone that the home server has by default.
   */
  | { readonly type: 'time'; readonly value: string }
  | { readonly type: 'null' };

/** `digits` times ten to the minus `scale`. */
export type Decimal =
  { readonly digits: bigint; readonly scale: number } | 'NaN' | 'Infinity' | '-Infinity';

/** The text of a literal or parameter, before any conversion. NULL is the empty string. */
export function textOf(
  { kind, index }: Extract<Operand, { index: number }>,
  values: Values,
): string {
  if (kind === 'slot') return values.literal(index).value;
  return values.parameters[index]?.bytes?.toString() ?? '';
}

/** No formats mean text, and a single one applies to everything. */
export function formatAt(formats: readonly Format[], index: number): Format {
  return formats[formats.length === 1 ? 0 : index] ?? 'text';
}

export function decimalText(value: Decimal): string {
  if (typeof value === 'string') return value;
  const { digits, scale } = value;
  const unsigned = String(digits < 0n ? -digits : digits).padStart(scale + 1, '0');
  const fraction = scale > 0 ? `.${unsigned.slice(-scale)}` : '';
  return `${digits < 0n ? '-' : ''}${unsigned.slice(0, unsigned.length - scale)}${fraction}`;
}
