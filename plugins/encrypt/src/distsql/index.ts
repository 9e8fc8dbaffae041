import type { AdminRow, AdminStatement, DataMap, RuleView } from '@shardloom/spi';
import type { Words, WrittenAlgorithm } from '@shardloom/spi';
import {
  algorithmCells,
  countStatement,
  distinct,
  entriesIn,
  entryStatements,
  keyIn,
  oneOf,
  put,
  readAlgorithm,
  remove,
  showEachOrAll,
  unacceptable,
  usableName,
} from '@shardloom/spi';
import { spellings, type Role } from '../rule.ts';
import { columnsOf, roles, shape } from './written.ts';

export { strands } from './strands.ts';

interface Column {
  readonly parts: readonly { role: Role; name: string; algorithm: WrittenAlgorithm }[];
  readonly plain: string | undefined;
}

function readColumn(words: Words): [string, Column] {
  const value = (): string => words.value();
  const algorithm = (): WrittenAlgorithm => readAlgorithm(words);
  const said = words.options(
    {
      NAME: value,
      CIPHER: value,
      ASSISTED_QUERY: value,
      LIKE_QUERY: value,
      ENCRYPT_ALGORITHM: algorithm,
      ASSISTED_QUERY_ALGORITHM: algorithm,
      LIKE_QUERY_ALGORITHM: algorithm,
      // Before ShardingSphere 5.4.
      ASSISTED_QUERY_COLUMN: value,
      LIKE_QUERY_COLUMN: value,
      PLAIN: value,
      TYPE: () => words.algorithm(),
    },
    ['NAME', 'CIPHER'],
  );

  function part(
    role: Role,
    needs: string,
    name: string | undefined,
    algorithm: WrittenAlgorithm | undefined,
  ): Column['parts'] {
    if (name !== undefined && algorithm) return [{ role, name, algorithm }];
    if (name === undefined && !algorithm) return [];
    throw unacceptable(`the column "${said.NAME}" needs ${needs}`);
  }
  const helpers = (['assisted', 'like'] as const).flatMap((role) => {
    const option = role === 'like' ? 'LIKE_QUERY' : 'ASSISTED_QUERY';
    const needs = `both ${option} and ${option}_ALGORITHM, or neither`;
    return part(role, needs, oneOf(said, option, `${option}_COLUMN`), said[`${option}_ALGORITHM`]);
  });
  const encryptor = oneOf(said, 'ENCRYPT_ALGORITHM', 'TYPE');
  const parts = [...part('cipher', 'ENCRYPT_ALGORITHM', said.CIPHER, encryptor), ...helpers];
  return [usableName(said.NAME), { parts, plain: said.PLAIN }];
}

function readTable(words: Words): [string, Column][] {
  const { COLUMNS, QUERY_WITH_CIPHER_COLUMN: byCipher = 'true' } = words.options(
    {
      COLUMNS: () => words.inParentheses(() => words.list(() => readColumn(words))),
      QUERY_WITH_CIPHER_COLUMN: () => words.value(),
    },
    ['COLUMNS'],
  );
  if (byCipher.toLowerCase() !== 'true')
    throw unacceptable('QUERY_WITH_CIPHER_COLUMN can only be true, since plaintext is never read');
  return distinct('column', COLUMNS);
}

function rows({ rule }: RuleView): AdminRow[] {
  return columnsOf(rule).map((each) => [
    each.table,
    each.column,
    ...roles.map((role) => each[role]?.name ?? ''),
    ...roles.flatMap((role) => algorithmCells(each[role]?.encryptor ?? {})),
  ]);
}

const columns = [
  ...['table', 'logic_column', 'cipher_column', 'assisted_query_column', 'like_query_column'],
  ...['encryptor', 'assisted_query', 'like_query'].flatMap((of) => [`${of}_type`, `${of}_props`]),
];

export const statements: AdminStatement[] = [
  ...entryStatements({
    shape,
    spellings: ['ENCRYPT RULE', 'ENCRYPT TABLE RULE'],
    noun: 'encrypt rule',
    read: readTable,
    find: ({ rule }, table) => keyIn(rule.tables, table),
    release: ({ rule }, table) => put(rule, 'tables', table, {}),
    write({ rule, define }, table, listed) {
      const entries = listed.map(([column, { parts, plain }]): [string, DataMap] => {
        const entry: DataMap = plain === undefined ? {} : { plainColumn: plain };
        for (const { role, name, algorithm } of parts) {
          const encryptorName = define('encryptors', [table, column, role], algorithm);
          entry[spellings[role][0]] = { name, encryptorName };
        }
        return [column, entry];
      });
      put(rule, 'tables', table, { columns: Object.fromEntries(entries) });
    },
    drop: ({ rule }, table) => remove(rule.tables, table),
  }),
  ...showEachOrAll('SHOW ENCRYPT', shape, columns, rows),
  ...showEachOrAll('SHOW ENCRYPT TABLE', shape, columns, rows),
  countStatement('ENCRYPT', shape, ({ rule }) => ({ encrypt: entriesIn(rule, 'tables').length })),
];
