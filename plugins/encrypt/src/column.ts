import type { Dialect, LogicalTable, TableColumn } from '@shardloom/spi';
import { Refusal, SqlError } from '@shardloom/spi';
import type { ColumnRule, PartRule, Role } from './rule.ts';

export interface Part extends PartRule {
  /** The most characters that its stored column holds. */
  readonly capacity: number;
  /** Its stored column's collation may take the text of two values for one. */
  readonly confusable: boolean;
}

/** An encrypted column as one table has it. */
export interface Encrypted {
  /** With its table's, for messages. */
  readonly name: string;
  readonly table: LogicalTable;
  readonly shown: TableColumn;
  readonly cipher: Part;
  /** The cipher column first. */
  readonly parts: readonly Part[];
  /** Those in which equal values are stored alike, the likeliest to have an index first. */
  readonly comparable: readonly Part[];
  /** In place of NULL its server may store '', which is no ciphertext and could never be read. */
  readonly fillsBlank: boolean;
  /** A column in the clear that is left from ShardingSphere, and is emptied as rows are written. */
  readonly plain: string | undefined;
}

export function encryptedColumn(
  rule: ColumnRule,
  table: LogicalTable,
  shown: TableColumn,
  { text }: Dialect,
): Encrypted {
  const find = (name: string | undefined): TableColumn | undefined =>
    table.columns.find((column) => column.name.toLowerCase() === name?.toLowerCase());
  function partOf(part: PartRule): Part {
    const column = find(part.name);
    if (!column) {
      throw new Refusal(
        `a statement on "${table.name}", which lacks the column "${part.name}" that its rule names`,
        'Add and fill the column on the data sources, or change the rule.',
      );
    }
    const confusable =
      part.encryptor.brief === true && column.type.collation?.deterministic !== true;
    return { ...part, name: column.name, capacity: text.capacity(column.type), confusable };
  }
  const cipher = partOf(rule.parts[0]);
  const parts = [cipher, ...rule.parts.slice(1).map(partOf)];
  const name = `${table.name}.${shown.name}`;
  return {
    name,
    table,
    shown,
    cipher,
    parts,
    comparable: comparableOf(parts, table),
    fillsBlank: text.fillsBlank?.(shown.type) === true,
    plain: find(rule.plain)?.name,
  };
}

/** A sharding key goes by its cipher column, since only that can be read back to find a shard. */
export function comparableOf<Each extends PartRule>(
  parts: readonly Each[],
  { placement }: LogicalTable,
): Each[] {
  const usable = parts.filter(({ role, encryptor }) => role !== 'like' && !encryptor.randomised);
  const keys = placement.kind === 'partitioned' ? placement.keys : [];
  return keys.includes(parts[0]?.name.toLowerCase() ?? '') ? usable : usable.reverse();
}

export function partFor({ parts }: Encrypted, role: Role): Part | undefined {
  return parts.find((part) => part.role === role);
}

/** PostgreSQL cannot store these, so patterns take them for any character. */
const unstorable = /[\0\p{Cs}]/gu;

/** What a part stores for a value. A server might cut short what is too long, and so lose it all. */
export function seal({ name, shown }: Encrypted, part: Part, value: string): string {
  const { length = Infinity } = shown.type;
  const stored = part.encryptor.encrypt(value).replace(unstorable, '?');
  const fits = value.length <= length || Array.from(value).length <= length;
  if (fits && stored.length <= part.capacity) return stored;
  const message = `value too long for the encrypted column "${name}"`;
  throw new SqlError({ code: '22001', message, column: shown.name, extra: { errno: '1406' } });
}

/** What a strict server would say, and a lenient one must not be left to pass over. */
export function noValue({ shown }: Encrypted, given: 'NULL' | 'nothing'): SqlError {
  const { name } = shown;
  const [code, errno, message] =
    given === 'NULL'
      ? ['23000', '1048', `Column '${name}' cannot be null`]
      : ['HY000', '1364', `Field '${name}' doesn't have a default value`];
  return new SqlError({ code, message, column: name, extra: { errno } });
}

export function opener({ name, shown, cipher }: Encrypted): (stored: string) => string {
  const { decrypt } = cipher.encryptor;
  if (!decrypt) {
    throw new Refusal(
      `a read of the encrypted column "${name}", whose encryptor goes only one way`,
      'Leave it out of the result; it can still be compared.',
    );
  }
  return (stored) => {
    const value = decrypt(stored);
    if (value !== undefined) return value;
    throw new SqlError({
      code: 'XX001',
      message: `a value of the encrypted column "${name}" cannot be decrypted`,
      hint: 'The key is wrong, or the stored text is damaged.',
      column: shown.name,
    });
  };
}
