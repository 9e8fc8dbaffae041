import type { Encryptor } from './encryptors/encryptor.ts';

const anyText = Symbol('%');
export const anyCharacter = Symbol('_');

/** A pattern of LIKE, one character or wildcard at a time. */
export type Pattern = readonly (string | typeof anyText | typeof anyCharacter)[];

/** Gives nothing if it ends in its escape character, which servers read differently. */
export function readPattern(text: string, escape: string): Pattern | undefined {
  const pattern: Pattern[number][] = [];
  let escaped = false;
  for (const character of text) {
    if (escaped) pattern.push(character);
    else if (character !== escape)
      pattern.push(character === '%' ? anyText : character === '_' ? anyCharacter : character);
    escaped = !escaped && character === escape;
  }
  return escaped ? undefined : pattern;
}

/** Only the last `%` is ever tried again, so no pattern takes more than quadratic time. */
export function matches(pattern: Pattern, value: string): boolean {
  const characters = Array.from(value);
  let [piece, at] = [0, 0];
  let retry: [piece: number, at: number] | undefined;
  while (at < characters.length) {
    const next = pattern[piece];
    if (next === anyText) retry = [++piece, at];
    else if (next === anyCharacter || next === characters[at]) [piece, at] = [piece + 1, at + 1];
    else if (retry) [piece, at] = [retry[0], ++retry[1]];
    else return false;
  }
  return pattern.slice(piece).every((rest) => rest === anyText);
}

export const patternEscape = '!';

/** A pattern that the digest of every match has, whoever wrote it. One character may be two there. */
export function digestPattern(pattern: Pattern, encryptor: Encryptor): string {
  function digest(unit: string): string {
    const stored = encryptor.encrypt(unit);
    if (!encryptor.isCertain?.(unit) || /[\0\p{Cs}]/u.test(stored)) return '_';
    return `%_${patternEscape}`.includes(stored) ? patternEscape + stored : stored;
  }
  return pattern
    .map((piece) => {
      if (typeof piece === 'string') return piece.split('').map(digest).join('');
      return piece === anyText ? '%' : '_%';
    })
    .join('');
}
