import type { AdminRow, AdminStatement, DataMap, RuleShape, RuleView } from '@shardloom/spi';
import type { Words, WrittenAlgorithm } from '@shardloom/spi';
import {
  algorithmCells,
  countStatement,
  definitionIn,
  distinct,
  entriesIn,
  entryStatements,
  keyIn,
  mapIn,
  put,
  remove,
  sameName,
  showEachOrAll,
  textIn,
  usableName,
} from '@shardloom/spi';

const shape: RuleShape = {
  tag: 'MASK',
  uses: (rule) => ({ maskAlgorithms: columnsOf(rule).map(({ algorithm }) => algorithm) }),
};

interface MaskedColumn {
  readonly table: string;
  readonly column: string;
  readonly algorithm: string | undefined;
}

function columnsOf(rule: DataMap): MaskedColumn[] {
  return entriesIn(rule, 'tables').flatMap(([table, entry]) =>
    entriesIn(entry, 'columns').map(([column, written]) => ({
      table,
      column,
      algorithm: textIn(written, 'maskAlgorithm'),
    })),
  );
}

function readColumn(words: Words): [string, WrittenAlgorithm] {
  const readers = { NAME: () => words.value(), TYPE: () => words.algorithm() };
  const { NAME, TYPE } = words.options(readers, ['NAME', 'TYPE']);
  return [usableName(NAME), TYPE];
}

/** A file may list one table twice, in different cases. */
function dropTable({ rule }: RuleView, table: string): void {
  for (const key of Object.keys(mapIn(rule, 'tables')))
    if (sameName(key, table)) remove(rule.tables, key);
}

function rows({ rule }: RuleView): AdminRow[] {
  return columnsOf(rule).map(({ table, column, algorithm }) => [
    table,
    column,
    ...algorithmCells(definitionIn(rule, 'maskAlgorithms', algorithm)),
  ]);
}

const columns = ['table', 'column', 'algorithm_type', 'algorithm_props'];

export const statements: AdminStatement[] = [
  ...entryStatements({
    shape,
    spellings: ['MASK RULE', 'MASK TABLE RULE'],
    noun: 'mask rule',
    read(words) {
      const COLUMNS = (): ReturnType<typeof readColumn>[] =>
        words.inParentheses(() => words.list(() => readColumn(words)));
      return distinct('column', words.options({ COLUMNS }, ['COLUMNS']).COLUMNS);
    },
    find: ({ rule }, table) => keyIn(rule.tables, table),
    release: dropTable,
    write({ rule, define }, table, listed) {
      const entries = listed.map(([column, algorithm]): [string, DataMap] => [
        column,
        { maskAlgorithm: define('maskAlgorithms', [table, column, algorithm.type], algorithm) },
      ]);
      put(rule, 'tables', table, { columns: Object.fromEntries(entries) });
    },
    drop: dropTable,
  }),
  ...showEachOrAll('SHOW MASK', shape, columns, rows),
  ...showEachOrAll('SHOW MASK TABLE', shape, columns, rows),
  countStatement('MASK', shape, ({ rule }) => ({
    mask: new Set(entriesIn(rule, 'tables').map(([table]) => table.toLowerCase())).size,
  })),
];
