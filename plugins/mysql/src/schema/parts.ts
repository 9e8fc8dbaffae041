import type { TablePart } from '@shardloom/spi';
import { quoteName } from '../dialect/quoting.ts';
import {
  groupBy,
  type CheckRow,
  type IndexRow,
  type ReferenceRow,
  type RuleRow,
} from './catalog-queries.ts';
import { portable, unescaped } from './expressions.ts';

const constraint = { isIndex: false, primary: false, unique: undefined };

/** All the rows are of one table. */
export function partsOf(
  indexes: readonly IndexRow[],
  references: readonly ReferenceRow[],
  checks: readonly CheckRow[],
  mariadb: boolean,
): TablePart[] {
  return [
    ...[...groupBy(indexes, 'name')].map(([name, rows]) => indexOf(name, rows)),
    ...[...groupBy(references, 'name')].map(([name, rows]) => foreignKeyOf(name, rows)),
    // One that MariaDB keeps with a column has no name of its own.
    ...checks.filter(({ level }) => level !== 'Column').map((row) => checkOf(row, mariadb)),
  ];
}

function indexOf(name: string, rows: readonly [IndexRow, ...IndexRow[]]): TablePart {
  const [{ nonUnique, method }] = rows;
  const primary = name === 'PRIMARY';
  const unique = nonUnique === '0';
  const special = method === 'FULLTEXT' || method === 'SPATIAL' ? `${method} ` : '';
  const keyword = primary ? 'PRIMARY KEY' : `${unique ? 'UNIQUE ' : special}KEY`;
  const elements = rows.map(({ column, prefix, direction, expression = '' }) => {
    const key = column ? quoteName(column.toLowerCase()) : `(${portable(unescaped(expression))})`;
    return key + (prefix && !special ? `(${prefix})` : '') + (direction === 'D' ? ' DESC' : '');
  });
  const list = `(${elements.join(', ')})`;
  const whole = rows.flatMap(({ column, prefix }) =>
    column && !prefix ? [column.toLowerCase()] : [],
  );
  return {
    name,
    isIndex: true,
    primary,
    signature: `${keyword} ${list}`,
    unique: unique ? { columns: whole, total: whole.length === rows.length } : undefined,
    leading: rows[0].column?.toLowerCase(),
  };
}

/** The table that it refers to is left out of the signature, since each node has its own. */
function foreignKeyOf(name: string, rows: readonly ReferenceRow[]): TablePart {
  const list = (field: 'column' | 'target'): string =>
    rows.map((row) => quoteName(row[field]?.toLowerCase() ?? '')).join(', ');
  const signature = `FOREIGN KEY (${list('column')}) REFERENCES (${list('target')})`;
  return { ...constraint, name, signature, schemaWide: true };
}

/** Tells a foreign key what it refers to, and leaves any other part as it is. */
export function withParent(part: TablePart, rules: readonly RuleRow[], schema: string): TablePart {
  const rule = part.isIndex ? undefined : rules.find(({ name }) => name === part.name);
  if (!rule) return part;
  const acts = [rule.onUpdate, rule.onDelete].some((it) => /CASCADE|SET/.test(it ?? ''));
  return { ...part, references: { schema, name: rule.parent ?? '', acts } };
}

function checkOf({ name = '', clause = '', enforced }: CheckRow, mariadb: boolean): TablePart {
  const condition = portable(mariadb ? clause : unescaped(clause));
  const signature = `CHECK (${condition})${enforced === 'NO' ? ' NOT ENFORCED' : ''}`;
  return { ...constraint, name, signature, schemaWide: !mariadb };
}
