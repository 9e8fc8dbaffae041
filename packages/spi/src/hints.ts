import type { Hints } from './bound.ts';

const marker = /\/\*\s*(?:SHARDINGSPHERE_HINT|ShardingSphere hint)\s*:([^]*?)\*\//gi;

/** Reads `SHARDINGSPHERE_HINT: name=value, table.name=value` from the comments before a statement. */
export function hintsIn(comments: string): Hints {
  const pairs = pairsIn(comments);
  return (name, table) => pairs.get(keyOf(name, table)) ?? pairs.get(keyOf(name));
}

/** Whether the comments before a statement have any hint but this one. */
export function hasHintBesides(name: string, comments: string): boolean {
  return [...pairsIn(comments).keys()].some((key) => key !== keyOf(name));
}

function pairsIn(comments: string): Map<string, string> {
  const pairs = new Map<string, string>();
  for (const [, list = ''] of comments.matchAll(marker)) {
    // A comma starts a pair only before a name and `=`; any other is part of a list of values.
    for (const pair of list.split(/,(?=[^,=]*=)/)) {
      const [name = '', ...value] = pair.split('=');
      const [last = '', ...table] = name.trim().split('.').reverse();
      pairs.set(keyOf(last, table[0]), value.join('=').trim());
    }
  }
  return pairs;
}

/** Where the first hint starts in the comments before a statement, or else where they end. */
export function startOfHints(comments: string): number {
  const at = comments.search(marker);
  return at < 0 ? comments.length : at;
}

function keyOf(name: string, table = ''): string {
  return `${table}.${name.replaceAll('_', '')}`.toLowerCase();
}
