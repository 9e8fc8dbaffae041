import type { ColumnDefinition, Expression, TypeName } from '@shardloom/ast';
import { declaredLength, storedLength } from '../lengths.ts';
import type { ColumnRule, PartRule } from '../rule.ts';
import { keyPart, nameOf, refuse, ruleFor, type Editing } from './editing.ts';

const comment = /\bCOMMENT\s*'(?:[^'\\]|\\.|'')*'/is;
const position = /\s(?:FIRST|AFTER\s+(`(?:[^`]|``)*`|[\p{L}\p{N}_$]+))\s*$/iu;

/** The definitions of the stored columns that take one's place, the cipher column's first. */
export function storedDefinitions(
  editing: Editing,
  column: ColumnDefinition,
  rule: ColumnRule,
  isPrimary = false,
): string[] {
  const { sql } = editing;
  const { name, type, constraints } = column;
  return rule.parts.map((part) => {
    const clauses = constraints.flatMap((constraint) => {
      const typed = sql.slice(constraint.start, constraint.stop);
      if (constraint.type === 'notNull' || constraint.type === 'null')
        return part.role === 'cipher' ? typed : [];
      if (constraint.type === 'unique' || constraint.type === 'primaryKey')
        return part === keyPart(editing, rule) ? typed : [];
      if (constraint.type === 'default' && constraint.expression)
        return `DEFAULT ${storedDefault(editing, constraint.expression, rule, part)}`;
      return refuse('a check, reference or formula for', rule, 'Leave it out.');
    });
    // A primary key may be on the assisted column, and clients see this one.
    if (isPrimary && part.role === 'cipher' && !constraints.some((each) => each.type === 'notNull'))
      clauses.unshift('NOT NULL');
    const remark =
      part.role === 'cipher' ? comment.exec(sql.slice(type.stop, column.stop))?.[0] : undefined;
    return [
      nameOf(editing, part.name, name, rule),
      storedType(editing, type, rule, part),
      ...clauses,
      remark ?? [],
    ]
      .flat()
      .join(' ');
  });
}

/** MySQL's FIRST or AFTER at the end of some text, in stored names. */
export function storedPosition(editing: Editing, text: string): string {
  const [clause = '', after] = position.exec(text) ?? [];
  const rule =
    after === undefined ? undefined : ruleFor(editing, { name: after.replaceAll('`', '') });
  return rule ? ` AFTER ${editing.dialect.syntax.identifier(rule.parts[0].name, true)}` : clause;
}

/** CHAR(n) counts as VARCHAR(n), since ciphertext is never padded. */
export function lengthOf({ dialect }: Editing, type: TypeName): number | undefined {
  if (dialect.text.isPadded(type)) return declaredLength(type) ?? 1;
  return type.name === 'varchar' ? declaredLength(type) : undefined;
}

export function storedType(
  editing: Editing,
  type: TypeName,
  rule: ColumnRule,
  { role, encryptor }: PartRule,
): string {
  const { dialect } = editing;
  if (!dialect.text.isPlain(type) && !dialect.text.isPadded(type))
    refuse(`the type ${type.name} for`, rule, 'It holds text, so declare it VARCHAR or TEXT.');
  const declared = lengthOf(editing, type);
  // A digest for LIKE has a character for each UTF-16 unit.
  const own = declared && (role === 'like' ? 2 * declared : storedLength(declared));
  const length = (role === 'cipher' ? undefined : encryptor.size) ?? own;
  return dialect.text.declare(length ? { length } : { like: type }, role !== 'like');
}

export function storedDefault(
  { dialect }: Editing,
  value: Expression,
  rule: ColumnRule,
  { encryptor }: PartRule,
): string {
  const plain = value.kind === 'cast' && dialect.text.isPlain(value.type) ? value.operand : value;
  if (plain.kind === 'constant' && plain.value === null) return 'NULL';
  if (plain.kind === 'literal' && plain.type === 'string')
    return dialect.supply.literal(encryptor.encrypt(plain.value));
  return refuse('a default that is not a string, for', rule, 'Give the value with each row.');
}
