import type { Hints } from './bound.ts';

const marker = /\/\*\s*(?:SHARDINGSPHERE_HINT|ShardingSphere hint)\s*:([^]*?)\*\//gi;

/**
 * Reads `SHARDINGSPHERE_HINT: name=value, table.name=value` from the comments before a statement.
 * The last comment to give a hint decides, and within it a table's own comes before that for all.
 */
export function hintsIn(comments: string): Hints {
  const lists = listsIn(comments).reverse();
  return (name, table) => {
    const [own, general] = [keyOf(name, table), keyOf(name)];
    const pairs = lists.find((list) => list.has(own) || list.has(general));
    return pairs?.get(own) ?? pairs?.get(general);
  };
}

/** Whether the comments before a statement have any hint but this one. */
export function hasHintBesides(name: string, comments: string): boolean {
  return listsIn(comments).some((pairs) => [...pairs.keys()].some((key) => key !== keyOf(name)));
}

function listsIn(comments: string): Map<string, string>[] {
  return [...comments.matchAll(marker)].map(
    // A comma starts a pair only before a name and `=`; any other is part of a list of values.
    ([, list = '']) => new Map(list.split(/,(?=[^,=]*=)/).map(pairOf)),
  );
}

function pairOf(text: string): [string, string] {
  const [name = '', ...value] = text.split('=');
  const [last = '', ...table] = name.trim().split('.').reverse();
  return [keyOf(last, table[0]), value.join('=').trim()];
}

/** Where the first hint starts in the comments before a statement, or else where they end. */
export function startOfHints(comments: string): number {
  const at = comments.search(marker);
  return at < 0 ? comments.length : at;
}

function keyOf(name: string, table = ''): string {
  return `${table}.${name.replaceAll('_', '')}`.toLowerCase();
}
