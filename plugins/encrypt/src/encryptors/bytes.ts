import { isUtf8 } from 'node:buffer';

/** Node skips what is not Base64, which would pass damaged text off as whole. */
export function fromBase64(text: string): Buffer | undefined {
  const bytes = Buffer.from(text, 'base64');
  return bytes.toString('base64') === text.trim() ? bytes : undefined;
}

/** What a wrong key gives is seldom UTF-8, and for some ciphers that is the only sign of one. */
export function asText(bytes: Buffer): string | undefined {
  const text = bytes.toString();
  return !text.includes('\ufffd') || isUtf8(bytes) ? text : undefined;
}
