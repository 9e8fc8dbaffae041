import type { Opaque } from '@shardloom/ast';
import type { CommandStep, OpaqueTraits } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { isOwnTable } from '../own-tables.ts';
import { wordsOf } from '../reach.ts';
import { awayFromHome, stepOn, type Command } from './command.ts';
import { requireUnclaimed } from './home-only.ts';

/** An unparsed statement cannot be rewritten, so it must have nothing to do with shards. */
export function opaque(command: Command, statement: Opaque, traits: OpaqueTraits): CommandStep[] {
  const { catalog, searchPath } = command;
  const { words, strings } = statement;
  const { access, claims } = traits;
  // Unless it is code, a string is a comment or a label, and may say anything.
  for (const word of access === 'none' ? words : [...words, ...strings.flatMap(wordsOf)])
    catalog.requireVisible(word);
  if (claims !== undefined)
    requireUnclaimed(catalog.table(undefined, claims, searchPath), 'a view or sequence');

  const reached =
    access === 'none' ? undefined : catalog.reachedBy([...words, ...strings].join(' '), access);
  if (reached !== undefined) {
    const [kind = ''] = /^create (or replace )?\S+|^\S+/.exec(words.slice(0, 4).join(' ')) ?? [];
    throw new Refusal(
      `this ${kind.toUpperCase()} statement, which names the distributed table "${reached}"`,
      'A server sees only the rows that it holds itself. Use plain queries and writes instead.',
    );
  }
  const others = otherSources(command, statement, traits);
  const change = traits.changesSchema ? ({ kind: 'routine', tables: [] } as const) : undefined;
  return [
    stepOn(catalog.home, [], change),
    ...others.map((name) => ({ ...stepOn(name, [], change), prelude: traits.prelude })),
  ];
}

function otherSources(
  command: Command,
  { words }: Opaque,
  { runsOn }: OpaqueTraits,
): readonly string[] {
  const { catalog, searchPath } = command;
  if (runsOn === 'torn' && catalog.dataSources.length > 1) {
    throw new Refusal(
      'a block that both defines what every data source needs and works on what only one has',
      'Define types, functions, schemas and extensions in a block of their own.',
    );
  }
  if (runsOn !== 'owner') return runsOn === 'home' ? [] : catalog.dataSources.slice(1);
  // The word before a name may be its schema. A role may be called as our own tables are.
  const named = words.flatMap((word, at) =>
    isOwnTable(word) ? [] : catalog.table(undefined, word, [words[at - 1] ?? '', ...searchPath]),
  );
  return [
    ...new Set(named.flatMap((table) => (table.known ? [] : (awayFromHome(command, table) ?? [])))),
  ];
}

export function codeRunBy({ catalog }: Command, { words, strings }: Opaque): string[] {
  return [words.join(' '), ...strings].flatMap((text) => catalog.codeBehind(text));
}
