import type { SourceType } from '@shardloom/spi';
import { decimalText } from '@shardloom/spi';

export interface NumberStyle {
  readonly mark: '.' | ',';
  /** Whether `1.234` alone can be a whole number in groups. */
  readonly groupsByPoint: boolean;
  /** Whether `007` and `+1` are numbers. Without a declared type they are codes and telephones. */
  readonly lenient: boolean;
}

const doubleDigits = 17;
const plainNumber = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;

/** Gives a number's digits with a point and no groups. */
export function numberReader({
  mark,
  groupsByPoint,
  lenient,
}: NumberStyle): (cell: string) => string | undefined {
  const gaps = mark === '.' ? ",'’ \u00a0\u202f" : ".'’ \u00a0\u202f";
  const whole = `(?<whole>\\d*|[1-9]\\d{0,2}(?<gap>[${gaps}])\\d{3}(?:\\k<gap>\\d{3})*)`;
  const pattern = new RegExp(
    `^(?<sign>[-+−]?)${whole}(?:[${mark}](?<fraction>\\d*))?(?<exponent>[eE][-+]?\\d{1,3})?$`,
  );
  return (cell) => {
    if (mark === '.' && plainNumber.test(cell)) return cell;
    const {
      sign = '',
      whole: grouped = '',
      gap,
      fraction,
      exponent = '',
    } = pattern.exec(cell)?.groups ?? {};
    const digits = grouped.replace(/\D/g, '');
    if (
      digits + (fraction ?? '') === '' ||
      (gap === '.' && fraction === undefined && !groupsByPoint)
    )
      return undefined;
    const isCode =
      /^0\d/.test(digits) ||
      sign === '+' ||
      (gap === ' ' && fraction === undefined) ||
      (fraction === undefined && /^e\d/i.test(exponent));
    if (isCode && !lenient) return undefined;
    return `${/[-−]/.test(sign) ? '-' : ''}${digits.replace(/^0+/, '') || '0'}${fraction ? `.${fraction}` : ''}${exponent}`;
  };
}

/** What the numbers of a column need. */
export class Extent {
  private digits = 0;
  private scale = 0;
  private leastScale = Infinity;
  private exponents = false;
  private significant = 0;

  add(number: string): void {
    const [whole = '', fraction = ''] = number.split('.');
    this.exponents ||= /e/i.test(number);
    this.digits = Math.max(this.digits, whole.length - Number(whole.startsWith('-')));
    if (number.length > this.significant)
      this.significant = Math.max(this.significant, number.replace(/^[-0.]+|\./g, '').length);
    this.scale = Math.max(this.scale, fraction.length);
    this.leastScale = Math.min(this.leastScale, fraction.length);
  }

  /** Unless it is `complete`, room is left for what may follow. Too many digits have no type. */
  type(complete: boolean): SourceType | undefined {
    const { digits, scale } = this;
    // Fractions of many lengths were printed from floating point, unless it could not hold them.
    const exceeds = this.significant > doubleDigits && digits + scale <= 38;
    if (this.exponents || (scale > 6 && this.leastScale < scale && !exceeds))
      return { name: 'double' };
    if (scale === 0 && digits <= 18) return { name: complete && digits <= 9 ? 'int' : 'bigint' };
    if (digits + scale > 38) return undefined;
    return { name: 'decimal', precision: digits + scale <= (complete ? 18 : 15) ? 18 : 38, scale };
  }
}

/** A number as a cell of this type. One with more decimals is rounded if `rounds`, half away from zero. */
export function fitted(
  number: string,
  type: SourceType,
  rounds: boolean,
  bits = type.name === 'int' ? 32 : 64,
): string | undefined {
  if (type.name === 'double') return Number.isFinite(Number(number)) ? number : undefined;
  if (type.name !== 'decimal' && number.length < 3 && number !== '-0') return number;
  const [mantissa = '', exponent = '0'] = number.split(/e/i);
  const [whole = '', fraction = ''] = mantissa.split('.');
  const scale = type.name === 'decimal' ? type.scale : 0;
  const shift = scale - fraction.length + Number(exponent);
  const given = BigInt(whole + fraction) * 10n ** BigInt(Math.max(shift, 0));
  const unit = 10n ** BigInt(Math.max(-shift, 0));
  if (given % unit !== 0n && !(rounds && type.name === 'decimal')) return undefined;
  const digits = (given + (given < 0n ? -unit : unit) / 2n) / unit;
  if (type.name !== 'decimal')
    return BigInt.asIntN(bits, digits) === digits ? String(digits) : undefined;
  const limit = 10n ** BigInt(type.precision);
  return digits < limit && digits > -limit ? decimalText({ digits, scale }) : undefined;
}
