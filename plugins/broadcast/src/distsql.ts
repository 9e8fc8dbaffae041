import type { AdminStatement, NamedEntries, RuleShape, RuleView } from '@shardloom/spi';
import {
  countStatement,
  entryStatements,
  mapIn,
  nameAmong,
  sameName,
  showRule,
  textsIn,
  tidyRule,
} from '@shardloom/spi';

const shape: RuleShape = { tag: 'BROADCAST' };

/** Before ShardingSphere 5.4 they were listed under `!SHARDING`, where an entry may name several. */
function olderTables({ document }: RuleView): string[] {
  return textsIn(mapIn(document.rules, 'SHARDING'), 'broadcastTables').flatMap((entry) =>
    entry.split(',').flatMap((name) => name.trim() || []),
  );
}

function tablesOf(view: RuleView): string[] {
  return [...new Set([...textsIn(view.rule, 'tables'), ...olderTables(view)])];
}

const tables: NamedEntries<undefined> = {
  shape,
  spellings: ['BROADCAST TABLE RULE'],
  noun: 'broadcast table rule',
  read: () => undefined,
  find: (view, table) => nameAmong(tablesOf(view), table),
  write({ rule }, table) {
    rule.tables = [...textsIn(rule, 'tables'), table];
  },
  drop(editor, table) {
    const { rule, document } = editor;
    const stays = (name: string): boolean => !sameName(name, table);
    rule.tables = textsIn(rule, 'tables').filter(stays);
    const older = olderTables(editor);
    if (older.every(stays)) return;
    mapIn(document.rules, 'SHARDING').broadcastTables = older.filter(stays);
    tidyRule(document, { tag: 'SHARDING' });
  },
};

const changes = entryStatements(tables, ['CREATE', 'DROP']);
const show = showRule(shape, ['broadcast_table'], (view) => tablesOf(view).map((name) => [name]));

export const statements: AdminStatement[] = [
  ...changes,
  // The older spelling, whose list may be in parentheses.
  ...changes.map((change): AdminStatement => ({
    keywords: change.keywords.replace('BROADCAST TABLE RULE', 'SHARDING BROADCAST TABLE RULES'),
    read: (words) =>
      words.sees('(') ? words.inParentheses(() => change.read(words)) : change.read(words),
  })),
  { keywords: 'SHOW BROADCAST TABLE RULES', read: () => show },
  { keywords: 'SHOW SHARDING BROADCAST TABLE RULES', read: () => show },
  countStatement('BROADCAST', shape, (view) => ({ broadcast_table: tablesOf(view).length })),
];
