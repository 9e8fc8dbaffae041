import type { AdminAction, AdminStatement, RuleShape, RuleView, Words } from '@shardloom/spi';
import {
  countStatement,
  editRule,
  remove,
  sameName,
  showRule,
  SqlError,
  textsIn,
  unacceptable,
  usableName,
} from '@shardloom/spi';

const shape: RuleShape = { tag: 'SINGLE' };

/** `ds.t`, `ds.schema.t` and the like, where any part may be a star. */
function readPattern(words: Words): string {
  const parts: string[] = [];
  do parts.push(words.accept('*') ? '*' : usableName(words.text()));
  while (words.accept('.'));
  return parts.join('.');
}

function tableOf(entry: string): string {
  return entry.slice(entry.lastIndexOf('.') + 1);
}

function load(words: Words): AdminAction {
  const listed = words.list(() => readPattern(words));
  const partial = listed.find((entry) => !entry.includes('.'));
  if (partial !== undefined)
    throw unacceptable(`"${partial}" is not of the form storage_unit.table`);
  return editRule(shape, ({ rule }) => {
    const entries = textsIn(rule, 'tables');
    for (const entry of listed) {
      if (entries.includes(entry)) continue;
      const table = tableOf(entry);
      const rival = entries.find(
        (other) => ![table, other.split('.')[0]].includes('*') && sameName(tableOf(other), table),
      );
      if (rival !== undefined)
        throw unacceptable(
          `the table "${table}" is already loaded as "${rival}"`,
          'Unload it first.',
        );
      entries.push(entry);
    }
    rule.tables = entries;
  });
}

function unload(patterns: readonly string[]): AdminAction {
  const fits = (entry: string, pattern: string): boolean =>
    pattern === '*' || sameName(pattern.includes('.') ? entry : tableOf(entry), pattern);
  return editRule(shape, ({ rule }) => {
    const entries = textsIn(rule, 'tables');
    for (const pattern of patterns) {
      if (pattern === '*' || entries.some((entry) => fits(entry, pattern))) continue;
      throw new SqlError({
        code: '42704',
        message: `the single table "${pattern}" has not been loaded by name`,
        hint: 'Every table that exists is found by itself, and cannot be hidden.',
      });
    }
    rule.tables = entries.filter((entry) => !patterns.some((pattern) => fits(entry, pattern)));
  });
}

function setDefault(words: Words): AdminAction {
  const source = words.accept('= RANDOM') ? undefined : words.value();
  return editRule(shape, ({ rule }) => {
    if (source === undefined) remove(rule, 'defaultDataSource');
    else rule.defaultDataSource = usableName(source);
  });
}

function tablesOf({ facts }: RuleView): [table: string, source: string][] {
  return facts.tables
    .flatMap(({ name, exists, placement }): [string, string][] =>
      exists && placement.kind === 'whole' ? [[name, placement.dataSource]] : [],
    )
    .sort(([one], [other]) => (one < other ? -1 : 1));
}

function showTables(wanted: (table: string) => boolean): AdminAction {
  return showRule(shape, ['table_name', 'storage_unit_name'], (view) =>
    tablesOf(view).filter(([table]) => wanted(table)),
  );
}

/** Ignores case. It follows every way through the pattern at once, so none takes long. */
function isLike(text: string, pattern: string): boolean {
  const letters = Array.from(text.toLowerCase());
  let reached = [true, ...letters.map(() => false)];
  for (const piece of pattern.toLowerCase().match(/\\?[^]/gu) ?? []) {
    const [before, first] = [reached, reached.indexOf(true)];
    const fits = (letter = ''): boolean => piece === '_' || [letter, `\\${letter}`].includes(piece);
    reached = before.map((_, at) =>
      piece === '%' ? first >= 0 && at >= first : before[at - 1] === true && fits(letters[at - 1]),
    );
  }
  return reached.at(-1) === true;
}

const showDefault = showRule(shape, ['storage_unit_name'], ({ facts: { home } }) =>
  home === undefined ? [] : [[home]],
);

export const statements: AdminStatement[] = [
  { keywords: 'LOAD SINGLE TABLE', read: load },
  {
    keywords: 'UNLOAD SINGLE TABLE',
    read: (words) => unload(words.list(() => readPattern(words))),
  },
  { keywords: 'UNLOAD ALL SINGLE TABLES', read: () => unload(['*']) },
  { keywords: 'SET DEFAULT SINGLE TABLE STORAGE UNIT', read: setDefault },
  { keywords: 'SHOW DEFAULT SINGLE TABLE STORAGE UNIT', read: () => showDefault },
  {
    keywords: 'SHOW SINGLE TABLES',
    read(words) {
      const pattern = words.accept('LIKE') ? words.text() : '%';
      return showTables((table) => isLike(table, pattern));
    },
  },
  {
    keywords: 'SHOW SINGLE TABLE',
    read(words) {
      const name = words.text();
      return showTables((table) => sameName(table, name));
    },
  },
  ...['SINGLE TABLE', 'SINGLE_TABLE'].map((word) =>
    countStatement(word, shape, (view) => ({ single: tablesOf(view).length })),
  ),
];
