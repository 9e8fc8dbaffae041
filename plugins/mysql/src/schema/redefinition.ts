import type { TypeName } from '@shardloom/ast';
import type { ColumnType, JournalDialect, SchemaDialect, TableColumn } from '@shardloom/spi';
import { quoteName, quoteText } from '../dialect/quoting.ts';
import { columnType, factsOf } from './column-type.ts';

function spelled({ name, modifiers, unsigned }: TypeName): string {
  if (name === 'serial') return 'bigint unsigned';
  const sizes = modifiers.map((each) => (each.kind === 'literal' ? each.value : '?'));
  return name + (sizes.length > 0 ? `(${sizes.join()})` : '') + (unsigned ? ' unsigned' : '');
}

function described(type: TypeName): ColumnType {
  const column = { type: spelled(type), collation: undefined, nullable: true, counter: false };
  return columnType(column, { mariadb: false, sqlMode: '' });
}

export const routesAlike: SchemaDialect['routesAlike'] = (column, type, text = {}) => {
  const [from, to] = [column.type, described(type)];
  const [kind, newKind] = [factsOf(from)?.kind, factsOf(to)?.kind];
  if (kind !== newKind) return false;
  if (kind === 'integer') return from.keyType === to.keyType;
  if (kind !== 'text' && kind !== 'bytes') return typeAsDeclared(column) === spelled(type);
  if (from.name !== to.name || (to.length ?? 0) < (from.length ?? 0)) return false;
  // A collation decides whether trailing spaces count, and its character set what can be stored.
  const { collation, characterSet } = text;
  const current = factsOf(from)?.collation;
  if (collation !== undefined)
    return current === (collation === 'bin' ? `${characterSet ?? ''}_bin` : collation);
  return characterSet === undefined && !/^`(?:[^`]|``)*` \S+ COLLATE /.test(column.declaration);
};

export const narrows: JournalDialect['narrows'] = (column, { type, text, constraints }) => {
  const [old, next] = [factsOf(column.type), factsOf(described(type))];
  if (old?.nullable && constraints.some((each) => each.type === 'notNull')) return true;
  if (old?.range && next?.range)
    return next.range.min > old.range.min || next.range.max < old.range.max;
  if (type.name !== 'enum' && type.name !== 'set') return !routesAlike(column, type, text);
  // Labels may be added at the end.
  const declared = typeAsDeclared(column)?.replaceAll("'", '');
  return (
    declared === undefined ||
    !spelled(type).replace(/\)$/, ',').startsWith(declared.replace(/\)$/, ','))
  );
};

function typeAsDeclared({ declaration }: TableColumn): string | undefined {
  return /^`(?:[^`]|``)*` (\S+(?: unsigned)?)/.exec(declaration)?.[1];
}

/** Outside strict mode a value that does not fit is clamped, and a counter renumbers NULL and 0. */
export const guardValues: NonNullable<SchemaDialect['guardValues']> = (
  table,
  column,
  { type, constraints },
) => {
  const has = (...types: string[]): boolean =>
    constraints.some((each) => types.includes(each.type));
  const counts = has('identity') || type.name === 'serial';
  const [old, range] = [factsOf(column.type), factsOf(described(type))?.range];
  const name = quoteName(column.name);
  const shrinks = range && old?.range && (range.min > old.range.min || range.max < old.range.max);
  const conditions = [
    old?.nullable && (counts || has('notNull', 'primaryKey')) && `${name} IS NULL`,
    counts && !column.counter && `${name} = 0`,
    shrinks && `${name} NOT BETWEEN ${range.min} AND ${range.max}`,
  ].filter(Boolean);
  if (conditions.length === 0) return undefined;

  // Outside stored code, a bad value for a variable is the one way to fail with a chosen text.
  const complaint = quoteText(
    `Shardloom cannot run this: it would change stored values of ${column.name}`,
  );
  const found = `EXISTS (SELECT 1 FROM ${quoteName(table)} WHERE ${conditions.join(' OR ')})`;
  return `SET sql_notes = IF(${found}, ${complaint}, IF(@@sql_notes, 'ON', 'OFF'))`;
};
