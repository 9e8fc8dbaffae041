import { Buffer, isUtf8 } from 'node:buffer';

export type Complain = (problem: string) => never;

const controls: Readonly<Record<string, string>> = {
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
};

const unicodeEscape = String.raw`\\u[\da-fA-F]{4}|\\U[\da-fA-F]{8}`;
const highSurrogate = String.raw`\\(?:u|U0000)[dD][89abAB][\da-fA-F]{2}`;
const backslashEscape = new RegExp(
  String.raw`''|((?:${highSurrogate})?(?:${unicodeEscape}))|\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|([^]))`,
  'g',
);

/** Text as one character for each byte of its UTF-8. */
const bytesOf = (text: string): string => Buffer.from(text).toString('latin1');

function characterOf(hex: string, complain: Complain): string {
  const code = parseInt(hex, 16);
  if (code === 0 || code > 0x10ffff) complain('invalid Unicode escape value');
  return String.fromCodePoint(code);
}

function pairedOnly(text: string, complain: Complain): string {
  return /\p{Surrogate}/u.test(text) ? complain('invalid Unicode surrogate pair') : text;
}

/** The value of `E'..'`. It is built as bytes, since `\xC3\xA9` is one character. */
export function undoBackslashes(parts: readonly string[], complain: Complain): string {
  const undo = (_: string, unicode?: string, octal?: string, hex?: string, other = "'"): string => {
    if (octal) return String.fromCharCode(parseInt(octal, 8) & 0xff);
    if (hex) return String.fromCharCode(parseInt(hex, 16));
    if (other === 'u' || other === 'U') complain('invalid Unicode escape');
    if (!unicode) return controls[other] ?? other;
    const codes = unicode.slice(2).split(/\\u/i);
    const text = codes.map((code) => characterOf(code, complain)).join('');
    return bytesOf(pairedOnly(text, complain));
  };
  const undone = parts.map((part) => bytesOf(part).replace(backslashEscape, undo));
  const bytes = Buffer.from(undone.join(''), 'latin1');
  if (bytes.includes(0) || !isUtf8(bytes)) complain('invalid byte sequence for encoding "UTF8"');
  return bytes.toString();
}

/** The value of `U&'..'`. */
export function undoUnicodeEscapes(text: string, escape: string, complain: Complain): string {
  let value = '';
  let copied = 0;
  for (let at = text.indexOf(escape); at >= 0; at = text.indexOf(escape, copied)) {
    const code =
      text[at + 1] === escape
        ? escape
        : (/^(?:[\da-f]{4}|\+[\da-f]{6})/i.exec(text.slice(at + 1, at + 8))?.[0] ??
          complain('invalid Unicode escape'));
    value += text.slice(copied, at) + (code === escape ? escape : characterOf(code, complain));
    copied = at + 1 + code.length;
  }
  return pairedOnly(value + text.slice(copied), complain);
}

/** Binary digits for both `B'..'` and `X'..'`, so that equal values are equal strings. */
export function bitsOf(digits: string, prefix: 'b' | 'x', complain: Complain): string {
  const wrong = (prefix === 'b' ? /[^01]/u : /[^\da-fA-F]/u).exec(digits)?.[0];
  if (wrong)
    complain(`"${wrong}" is not a valid ${prefix === 'b' ? 'binary' : 'hexadecimal'} digit`);
  if (prefix === 'b') return digits;
  return digits.replace(/./g, (digit) => parseInt(digit, 16).toString(2).padStart(4, '0'));
}
