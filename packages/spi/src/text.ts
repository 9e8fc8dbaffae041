import type { TypeName } from '@shardloom/ast';
import type { ColumnType, TableColumn } from './metadata.ts';
import type { ResultColumn } from './results.ts';
import type { Operand, Values } from './values.ts';

/** Null for NULL, and nothing where the server's own reading is not certain. */
export type TextReader<Text = string> = (values: Values) => Text | null | undefined;

/** `bytes` is a comparison that takes no notice of character sets. */
export type TextUse = 'compare' | 'assign' | 'bytes';

/** Whether code has a name as a word of its own, in any case and however it is quoted. */
export function mentions(code: string, name: string): boolean {
  const spelled = name.replace(/[^\p{L}\p{N}_]/gu, '.{1,2}');
  return new RegExp(`(?<![\\p{L}\\p{N}_])${spelled}(?![\\p{L}\\p{N}_])`, 'iu').test(code);
}

/** What it takes to handle a text column's values in place of the server. */
export interface TextDialect {
  /** The text that an operand is for a column that can hold any, and that compares it exactly. */
  reader(operand: Operand, use: TextUse): TextReader;
  /** The same for each element of an array, in a dialect that has them. */
  listReader?(operand: Operand): TextReader<readonly (string | null)[]>;
  /** The function `concat` leaves a NULL out, and does not become one. */
  readonly concatSkipsNull: boolean;
  /** Whether a backslash escapes in a LIKE that has no ESCAPE. Unset if servers differ. */
  escapesLike(values: Values): true | undefined;
  /** Makes a literal compare by its bytes, whatever the collation of the other side. */
  bytewise(literal: string): string;
  /** A cell of any type as text; unset if its format hides that. */
  decode(cell: Buffer, column: ResultColumn): string | undefined;
  encode(text: string, column: ResultColumn): Buffer;
  /** A result column as text, which passes for a table's column. */
  shown(column: ResultColumn, model: Pick<TableColumn, 'name' | 'type'>): ResultColumn;
  /** In a dialect that names a result column by its text. */
  renamed?(column: ResultColumn, name: string): ResultColumn;
  /** A text column's type, if it held any character, and this many. */
  widened(type: ColumnType, length: number | undefined): ColumnType;
  /** The most characters of ASCII that a column holds. */
  capacity(type: ColumnType): number;
  /** Set where a server may store '' for want of a value, as under IGNORE: whether it would here. */
  readonly fillsBlank?: (type: ColumnType) => boolean;
  /** A column's name as its table spells it. */
  spelling(column: TableColumn): string;
  /** Whether a declared type is text that is stored as it is given. */
  isPlain(type: TypeName): boolean;
  /** Whether it is text that is padded with spaces to its length. */
  isPadded(type: TypeName): boolean;
  /** The type of a column that compares by bytes. With no length it outgrows `like`. */
  declare(size: { readonly length: number } | { readonly like: TypeName }, ascii: boolean): string;
}
