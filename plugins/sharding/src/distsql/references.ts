import type { AdminStatement, DataMap, RuleEditor, Words } from '@shardloom/spi';
import {
  distinct,
  editRule,
  entryStatements,
  nameAmong,
  sameName,
  showEachOrAll,
  showRule,
  textsIn,
  unacceptable,
} from '@shardloom/spi';
import { commaList } from '../rule/strategies.ts';
import { shape, tablesOf } from './written.ts';

/** An entry of `bindingTables`. */
export interface Reference {
  readonly name: string;
  readonly tables: readonly string[];
  readonly entry: string;
}

const noun = 'sharding table reference rule';

/** One that was written without a name is called after its tables. */
export function referencesOf(rule: DataMap): Reference[] {
  const entries = textsIn(rule, 'bindingTables');
  const nameOf = (entry: string): string => entry.slice(0, Math.max(entry.indexOf(':'), 0)).trim();
  const taken = new Set(entries.map((entry) => nameOf(entry).toLowerCase()));
  return entries.map((entry) => {
    const tables = commaList(entry.slice(entry.indexOf(':') + 1));
    if (nameOf(entry)) return { name: nameOf(entry), tables, entry };
    let name = tables.join('_');
    while (taken.has(name.toLowerCase())) name += '_';
    taken.add(name.toLowerCase());
    return { name, tables, entry };
  });
}

function readTables(words: Words): string[] {
  const tables = words.inParentheses(() => words.list(() => words.text()));
  distinct(
    'table',
    tables.map((table) => [table, table]),
  );
  return tables;
}

function drop({ rule }: RuleEditor, name: string): void {
  rule.bindingTables = referencesOf(rule).flatMap((each) => (each.name === name ? [] : each.entry));
}

function write({ rule }: RuleEditor, name: string | undefined, words: readonly string[]): void {
  if (name?.includes(':')) throw unacceptable(`the name of a ${noun} cannot have a colon`);
  const known = tablesOf(rule).map((table) => table.name);
  const references = referencesOf(rule);
  const tables = words.map((word) => {
    const table = nameAmong(known, word);
    if (table === undefined) throw unacceptable(`"${word}" is not a sharded table`);
    // Entries that share a table are one group, so this would bind the other's tables too.
    const holder = references.find((each) => each.tables.some((other) => sameName(other, table)));
    if (holder) throw unacceptable(`"${table}" is already in the ${noun} "${holder.name}"`);
    return table;
  });
  const entry = (name === undefined ? '' : `${name}:`) + tables.join();
  rule.bindingTables = [...textsIn(rule, 'bindingTables'), entry];
}

export const referenceStatements: AdminStatement[] = [
  ...entryStatements({
    shape,
    spellings: ['SHARDING TABLE REFERENCE RULE'],
    noun,
    read: readTables,
    find: ({ rule }, name) =>
      nameAmong(
        referencesOf(rule).map((each) => each.name),
        name,
      ),
    release: drop,
    write,
    drop,
  }),
  ...showEachOrAll(
    'SHOW SHARDING TABLE REFERENCE',
    shape,
    ['name', 'sharding_table_reference'],
    ({ rule }) => referencesOf(rule).map(({ name, tables }) => [name, tables.join()]),
  ),
  // Before ShardingSphere 5.3 they had no names.
  {
    keywords: 'CREATE SHARDING BINDING TABLE RULES',
    read(words) {
      const groups = words.list(() => readTables(words));
      return editRule(shape, (editor) => groups.forEach((each) => write(editor, undefined, each)));
    },
  },
  {
    keywords: 'SHOW SHARDING BINDING TABLE RULES',
    read: () =>
      showRule(shape, ['sharding_binding_tables'], ({ rule }) =>
        referencesOf(rule).map(({ tables }) => [tables.join()]),
      ),
  },
];
