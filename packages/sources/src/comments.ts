import type { SqlParser } from '@shardloom/spi';

/**
 * A statement's comments, to follow one that is sent for it: a shadow rule reads them wherever they stand.
 * The fingerprint has no strings, so no value can pass for one.
 */
export function commentsOf(parser: SqlParser, sql: string): string {
  const comments = parser.fingerprint(sql).key.matchAll(/\/\*((?:(?!\/\*)[^])*?)\*\//g);
  return [...comments].map(([, inside = '']) => `/* ${inside}*/`).join('');
}
