export function quoteName(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

/** A string that means the same under every SQL mode and client character set. */
export function quoteText(text: string): string {
  const plain = /^[ -&(-[\]-~]*$/.test(text);
  return plain ? `'${text}'` : hexText(text);
}

/** Its collation is the default one of utf8mb4, and not the connection's. */
export function hexText(text: string): string {
  return `_utf8mb4 X'${Buffer.from(text).toString('hex')}'`;
}

/** A string in a plan or another report, where JSON may have doubled its backslashes. */
export const reportedString = /'(?:\\+[^\\]|[^'\\\n])*'/;
