export interface Account {
  readonly name: string;
  readonly host: string;
}

export const anyHost = '%';

/** Reads `name`, `name@` or `name@host`. */
export function parseAccount(text: string): Account {
  const at = text.lastIndexOf('@');
  if (at < 0) return { name: text, host: anyHost };
  return { name: text.slice(0, at), host: text.slice(at + 1).toLowerCase() || anyHost };
}

/** Equal for accounts that are the same, since names and hosts ignore case. */
export function accountKey({ name, host }: Account): string {
  return `${name.toLowerCase()}@${host}`;
}
