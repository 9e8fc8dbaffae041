import type { TableColumn } from '@shardloom/spi';
import { quoteName } from '../dialect/quoting.ts';
import type { CheckRow, ColumnRow, TableRow } from './catalog-queries.ts';
import { columnType, type ServerTraits } from './column-type.ts';
import { plainString, portable, unescaped } from './expressions.ts';

/** What staging needs to know of a column besides its type. */
interface Origin {
  readonly table: string;
  /** MariaDB's JSON, which is text with a check. */
  readonly json: boolean;
}

export function originOf(column: TableColumn & { readonly origin?: Origin }): Origin | undefined {
  return column.origin;
}

/** `checks` are those of its table, whose options its declaration relies on. */
export function columnOf(
  row: ColumnRow,
  table: TableRow,
  checks: readonly CheckRow[],
  server: ServerTraits,
): TableColumn & { readonly origin: Origin } {
  const { name = '', type = '', collation, extra = '', generation, comment } = row;
  const nullable = row.nullable === 'YES';
  const counter = /auto_increment/i.test(extra);
  const stamp = /on update \w+(\(\d*\))?/i.exec(extra)?.[0];
  const invisible = extra.includes('INVISIBLE');
  const value = counter || generation ? undefined : defaultOf(row, server.mariadb);
  const check = checks.find((each) => each.level === 'Column' && each.name === name)?.clause;

  const storage = extra.includes('VIRTUAL') ? 'VIRTUAL' : 'STORED';
  const formula = generation && portable(server.mariadb ? generation : unescaped(generation));
  const clauses = [
    `${quoteName(name)} ${type}`,
    collation && collation !== table.collation && `COLLATE ${quoteName(collation)}`,
    formula && `GENERATED ALWAYS AS (${formula}) ${storage}`,
    // MariaDB takes neither word for a computed column.
    !(formula && server.mariadb) && (nullable ? 'NULL' : 'NOT NULL'),
    value !== undefined && `DEFAULT ${value}`,
    stamp,
    counter && 'AUTO_INCREMENT',
    invisible && 'INVISIBLE',
    comment && `COMMENT ${plainString(comment)}`,
    check && `CHECK (${portable(check)})`,
  ];
  return {
    name: name.toLowerCase(),
    type: columnType({ type, collation, nullable, counter }, server),
    default: value,
    counter,
    stamped: stamp !== undefined,
    invisible,
    computed: Boolean(generation),
    declaration: clauses.filter(Boolean).join(' '),
    origin: { table: table.table ?? '', json: /^json_valid\(/i.test(check ?? '') },
  };
}

/** MariaDB gives SQL. MySQL gives a constant's bare text, and marks what is an expression. */
function defaultOf(row: ColumnRow, mariadb: boolean): string | undefined {
  const { default: text, type = '', extra = '' } = row;
  if (text === undefined) return undefined;
  if (mariadb) return text === 'NULL' ? undefined : portable(text);
  if (extra.includes('DEFAULT_GENERATED'))
    return text.startsWith('CURRENT_TIMESTAMP') ? text : `(${portable(unescaped(text))})`;
  const isSql = type.startsWith('bit') || (/^(var)?binary/.test(type) && text.startsWith('0x'));
  return isSql ? text : plainString(text);
}
