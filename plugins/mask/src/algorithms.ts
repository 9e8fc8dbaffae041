import { createHash, randomInt } from 'node:crypto';
import type { Configurable, Mistake, Props, Provided } from '@shardloom/spi';
import { defineServiceKind, propReader } from '@shardloom/spi';

/** Gives what a client sees in place of a value that is not NULL. */
export type Mask = (value: string) => string;
export type MaskType = Configurable<Mask>;

export const maskAlgorithms = defineServiceKind<MaskType>('mask algorithm');

/** Says which positions of a value to hide. As in ShardingSphere they count UTF-16 units. */
type Hidden = (value: string) => (position: number) => boolean;

function hiding(
  names: readonly string[],
  read: (props: Props, mistake: Mistake) => Hidden,
): MaskType {
  return {
    props: [...names, 'replace-char'],
    create(props, mistake) {
      const hidden = read(props, mistake);
      const mark = props['replace-char'];
      if (mark === undefined) throw mistake([], 'the prop "replace-char" is required');
      if (mark.length !== 1) throw mistake(['replace-char'], 'expected one character');
      return (value) => {
        const hides = hidden(value);
        const masked = value.split('').map((unit, position) => (hides(position) ? mark : unit));
        // Half of a character cannot be shown.
        return masked.join('').replace(/\p{Cs}/gu, () => mark);
      };
    },
  };
}

function byEnds(hidesEnds: boolean): MaskType {
  return hiding(['first-n', 'last-m'], (props, mistake) => {
    const read = propReader(props, mistake);
    const [first, last] = [read.integer('first-n', 0), read.integer('last-m', 0)];
    return ({ length }) =>
      (position) =>
        (position < first || position >= length - last) === hidesEnds;
  });
}

function byRange(hidesRange: boolean): MaskType {
  return hiding(['from-x', 'to-y'], (props, mistake) => {
    const read = propReader(props, mistake);
    const from = read.integer('from-x', 0);
    const to = read.integer('to-y', from);
    return () => (position) => (position >= from && position <= to) === hidesRange;
  });
}

function bySpecialChars(side: 'before' | 'after'): MaskType {
  return hiding(['special-chars'], ({ 'special-chars': special }, mistake) => {
    if (!special) throw mistake([], 'the prop "special-chars" is required');
    return (value) => {
      const at = value.indexOf(special);
      return (position) =>
        at >= 0 && (side === 'before' ? position < at : position >= at + special.length);
    };
  });
}

const md5: MaskType = {
  props: ['salt'],
  create:
    ({ salt = '' }) =>
    (value) =>
      createHash('md5')
        .update(value + salt)
        .digest('hex'),
};

const classes = [
  ['uppercase-letter-codes', /[A-Z]/, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'],
  ['lowercase-letter-codes', /[a-z]/, 'abcdefghijklmnopqrstuvwxyz'],
  ['digital-codes', /\d/, '0123456789'],
  ['special-codes', /[^]/, '~!@#$%^&*:<>|'],
] as const;

const randomReplace: MaskType = {
  // ShardingSphere's manual has the second name for the digits.
  props: [...classes.map(([name]) => name), 'digital-random-codes'],
  create(written, mistake) {
    const props: Props = { 'digital-codes': written['digital-random-codes'], ...written };
    const choices = classes.map(([name, pattern, usual]) => {
      const codes = props[name]?.split(',').map((code) => code.trim()) ?? usual.split('');
      if (codes.some((code) => code.length !== 1))
        throw mistake([name], 'expected single characters with commas between them');
      return { pattern, codes };
    });
    const replace = (unit: string): string | undefined => {
      const { codes = [] } = choices.find(({ pattern }) => pattern.test(unit)) ?? {};
      return codes[randomInt(codes.length)];
    };
    return (value) => value.split('').map(replace).join('');
  },
};

export const builtInMasks: Provided[] = Object.entries({
  MD5: md5,
  KEEP_FIRST_N_LAST_M: byEnds(false),
  MASK_FIRST_N_LAST_M: byEnds(true),
  KEEP_FROM_X_TO_Y: byRange(false),
  MASK_FROM_X_TO_Y: byRange(true),
  MASK_BEFORE_SPECIAL_CHARS: bySpecialChars('before'),
  MASK_AFTER_SPECIAL_CHARS: bySpecialChars('after'),
  GENERIC_TABLE_RANDOM_REPLACE: randomReplace,
}).map(([type, algorithm]) => maskAlgorithms.provide(type, algorithm));
