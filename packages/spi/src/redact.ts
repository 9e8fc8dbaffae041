import type { StatementText } from './session.ts';

const maxLength = 1000;
/** Where text may begin that the fingerprint has not lifted: a comment, quotes, or DistSQL's secrets. */
const doubtful = /\/\*|--|#|'|\$\w*\$|\b(?:password|url)\s*=\s*[^\s?$]|\bproperties\s*\(/i;

/**
 * A statement as others may see it, with `?` for each literal and nothing of its comments. Either may
 * hold a password, or the plaintext of an encrypted column.
 */
export function withoutLiterals({ sql, fingerprint: { slots } }: StatementText): string {
  let shown = '';
  let from = 0;
  for (let at = 0; at < slots.length && shown.length < maxLength; at += 2) {
    shown += `${sql.slice(from, slots[at])}?`;
    from = slots[at + 1] ?? sql.length;
  }
  shown = (shown + sql.slice(from, from + maxLength))
    .slice(0, maxLength + 1)
    .replace(/\/\*(?:(?!\/\*)[^])*?\*\/|--[^\n]*/g, ' ');
  const stop = Math.min(doubtful.exec(shown)?.index ?? Infinity, maxLength);
  return shown.slice(0, stop).trim() + (stop < shown.length ? ' ...' : '');
}
