import type { AdminAction, AdminRow, AdminStatement, DataMap, RuleEditor } from '@shardloom/spi';
import type { RuleShape, RuleView, Words, WrittenAlgorithm } from '@shardloom/spi';
import {
  algorithmCells,
  alreadyExists,
  countStatement,
  definitionIn,
  definitionStatements,
  distinct,
  doesNotExist,
  editRule,
  entriesIn,
  readAlgorithm,
  showRule,
  textIn,
  textsIn,
  unacceptable,
  usableName,
} from '@shardloom/spi';
import {
  entryStatements,
  keyIn,
  mapIn,
  put,
  remove,
  sameName,
  setAside,
  showEachOrAll,
} from '@shardloom/spi';

interface Group {
  readonly source: string;
  readonly shadow: string;
  readonly tables: readonly [string, WrittenAlgorithm[]][];
}

const section = 'shadowAlgorithms';
const defaultKey = 'defaultShadowAlgorithmName';

const shape: RuleShape = {
  tag: 'SHADOW',
  uses: (rule) => ({
    [section]: [
      textIn(rule, defaultKey),
      ...entriesIn(rule, 'tables').flatMap(([, table]) => textsIn(table, 'shadowAlgorithmNames')),
    ],
  }),
};

function readType(words: Words): WrittenAlgorithm {
  // Older releases had each in parentheses of its own.
  if (words.sees('(')) return readAlgorithm(words);
  words.expect('TYPE');
  return words.algorithm();
}

function readGroup(words: Words): Group {
  return words.inParentheses(() => {
    words.expect('SOURCE');
    const source = words.value();
    words.expect(', SHADOW');
    const shadow = words.value();
    const table = (): [string, WrittenAlgorithm[]] => [
      usableName(words.text()),
      words.inParentheses(() => words.list(() => readType(words))),
    ];
    return {
      source,
      shadow,
      tables: words.accept(',') ? distinct('table', words.list(table)) : [],
    };
  });
}

/** A table that lists none is in all. */
function groupsOf(rule: DataMap, table: DataMap): string[] {
  const listed = textsIn(table, 'dataSourceNames');
  return listed.length > 0 ? listed : entriesIn(rule, 'dataSources').map(([name]) => name);
}

function algorithmsOf(rule: DataMap, table: DataMap): DataMap[] {
  return textsIn(table, 'shadowAlgorithmNames').map((name) => definitionIn(rule, section, name));
}

function release({ rule, document }: RuleEditor, group: string): void {
  setAside(document, [textIn(mapIn(rule.dataSources, group), 'shadowDataSourceName')]);
  for (const key of Object.keys(mapIn(rule, 'tables'))) {
    const table = mapIn(rule.tables, key);
    const dataSourceNames = groupsOf(rule, table).filter((name) => name !== group);
    if (dataSourceNames.length === 0) remove(rule.tables, key);
    else put(rule, 'tables', key, { ...table, dataSourceNames });
  }
}

function signatureOf(algorithms: readonly DataMap[]): string {
  const each = algorithms.map((algorithm) => {
    const props = Object.entries(mapIn(algorithm, 'props')).map((prop) => JSON.stringify(prop));
    return JSON.stringify([textIn(algorithm, 'type')?.toUpperCase(), props.sort()]);
  });
  return [...new Set(each)].sort().join();
}

function write({ rule, define }: RuleEditor, group: string, body: Group): void {
  if (sameName(textIn(rule, 'enable'), 'false')) {
    const hint = 'Drop its groups, and create them again.';
    throw unacceptable('the shadow rule has "enable: false", so this would have no effect', hint);
  }
  for (const [name, algorithms] of body.tables) {
    const known = entriesIn(rule, 'tables').filter(([each]) => sameName(each, name));
    const [key = name, table] = known[0] ?? [];
    if (!table) {
      const shadowAlgorithmNames = algorithms.map((each) =>
        define(section, [group, name, each.type], each),
      );
      put(rule, 'tables', name, { dataSourceNames: [group], shadowAlgorithmNames });
      continue;
    }
    // A statement goes wholly to one side, so a table's algorithms hold in all of its groups.
    const others = groupsOf(rule, table);
    const existing = known.flatMap(([, each]) => algorithmsOf(rule, each));
    if (signatureOf(existing) !== signatureOf(algorithms)) {
      throw unacceptable(
        `the table "${name}" has other algorithms in the shadow rule "${others[0]}"`,
        'Give it the same in every rule. To change them, alter those rules in one statement.',
      );
    }
    put(rule, 'tables', key, { ...table, dataSourceNames: [...others, group] });
  }
  const entry = { productionDataSourceName: body.source, shadowDataSourceName: body.shadow };
  put(rule, 'dataSources', group, entry);
}

function drop(editor: RuleEditor, group: string): void {
  const { rule } = editor;
  release(editor, group);
  remove(rule.dataSources, group);
  // With no group there is nowhere for an algorithm to send a statement.
  if (entriesIn(rule, 'dataSources').length === 0)
    for (const key of Object.keys(rule)) remove(rule, key);
}

const theDefault = 'the default shadow algorithm';

function setDefault(words: Words, replacing: boolean): AdminAction {
  const lenient = !replacing && words.accept('IF NOT EXISTS');
  const algorithm = readType(words);
  return editRule(shape, ({ rule, define }) => {
    const exists = textIn(rule, defaultKey) !== undefined;
    if (exists && lenient) return;
    if (exists !== replacing) throw (exists ? alreadyExists : doesNotExist)(theDefault);
    if (entriesIn(rule, 'dataSources').length === 0)
      throw unacceptable(`${theDefault} needs a shadow rule`, 'Create one first.');
    remove(rule, defaultKey);
    rule[defaultKey] = define(section, ['default_shadow_algorithm'], algorithm);
  });
}

function dropDefault(words: Words): AdminAction {
  const lenient = words.accept('IF EXISTS');
  return editRule(shape, ({ rule }) => {
    if (textIn(rule, defaultKey) === undefined && !lenient) throw doesNotExist(theDefault);
    remove(rule, defaultKey);
  });
}

/** One for each algorithm of each table, and at least one for a table or group. */
function ruleRows({ rule }: RuleView): AdminRow[] {
  const orBlank = <Item>(items: Item[], blank: Item): Item[] => (items[0] ? items : [blank]);
  return entriesIn(rule, 'dataSources').flatMap(([group, entry]) => {
    const source =
      textIn(entry, 'productionDataSourceName') ?? textIn(entry, 'sourceDataSourceName');
    const members = [source, textIn(entry, 'shadowDataSourceName')];
    const own = entriesIn(rule, 'tables').filter(([, t]) => groupsOf(rule, t).includes(group));
    return orBlank(own, ['', {}]).flatMap(([name, table]) =>
      orBlank(algorithmsOf(rule, table), {}).map((algorithm) => [
        name,
        group,
        ...members,
        ...algorithmCells(algorithm),
      ]),
    );
  });
}

function tableRows({ rule }: RuleView): AdminRow[] {
  return entriesIn(rule, 'tables').map(([name, table]) => [
    name,
    textsIn(table, 'shadowAlgorithmNames').join(),
  ]);
}

const algorithmColumns = ['shadow_algorithm_name', 'type', 'props'];
const showAlgorithms = showRule(shape, [...algorithmColumns, 'is_default'], ({ rule }) =>
  entriesIn(rule, section).map(([name, algorithm]) => [
    name,
    ...algorithmCells(algorithm),
    String(name === textIn(rule, defaultKey)),
  ]),
);
const showDefault = showRule(shape, algorithmColumns, ({ rule }) =>
  textsIn(rule, defaultKey).map((name) => [
    name,
    ...algorithmCells(definitionIn(rule, section, name)),
  ]),
);

const ruleColumns = [
  'shadow_table',
  'rule_name',
  'source_name',
  'shadow_name',
  'algorithm_type',
  'algorithm_props',
];

export const statements: AdminStatement[] = [
  ...entryStatements({
    shape,
    spellings: ['SHADOW RULE'],
    noun: 'shadow rule',
    read: readGroup,
    find: ({ rule }, group) => keyIn(rule.dataSources, group),
    release,
    write,
    drop,
  }),
  ...definitionStatements(shape, section, 'SHADOW ALGORITHM'),
  { keywords: 'CREATE DEFAULT SHADOW ALGORITHM', read: (words) => setDefault(words, false) },
  { keywords: 'ALTER DEFAULT SHADOW ALGORITHM', read: (words) => setDefault(words, true) },
  { keywords: 'DROP DEFAULT SHADOW ALGORITHM', read: dropDefault },
  ...showEachOrAll('SHOW SHADOW', shape, ruleColumns, ruleRows, 1),
  ...showEachOrAll(
    'SHOW SHADOW TABLE',
    shape,
    ['shadow_table', 'shadow_algorithm_name'],
    tableRows,
  ),
  { keywords: 'SHOW SHADOW ALGORITHMS', read: () => showAlgorithms },
  { keywords: 'SHOW DEFAULT SHADOW ALGORITHM', read: () => showDefault },
  countStatement('SHADOW', shape, ({ rule }) => ({
    shadow: entriesIn(rule, 'dataSources').length,
  })),
];
