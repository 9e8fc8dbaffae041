import { randomBytes } from 'node:crypto';

/** No text of a client's can be taken for it. */
const mark = `/*${randomBytes(8).toString('hex')}*/`;
const opening = `${mark}_utf8mb4'`;

/** A string with no quote in it, which may go ahead of a statement that is too long for a packet. */
export function piece(text: string): string {
  return `${opening}${text}'`;
}

export interface Divided {
  readonly ahead: readonly string[];
  readonly sql: string;
  readonly afterwards: string;
}

/** Moves a statement's pieces into user variables. Unset if it has none. */
export function divided(sql: string): Divided | undefined {
  const [first = '', ...parts] = sql.split(opening);
  if (parts.length === 0) return undefined;
  const name = (at: number): string => `@shardloom_piece_${at}`;
  const end = (part: string): number => part.indexOf("'") + 1;
  return {
    ahead: parts.map((part, at) => `SET ${name(at)} = _utf8mb4'${part.slice(0, end(part))}`),
    sql: first + parts.map((part, at) => name(at) + part.slice(end(part))).join(''),
    afterwards: `SET ${parts.map((_, at) => `${name(at)} = NULL`).join(', ')}`,
  };
}
