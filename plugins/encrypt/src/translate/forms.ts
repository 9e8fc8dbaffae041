import type { Cast, Expression, Node } from '@shardloom/ast';
import type { BoundColumn, BoundTable, Term } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { partFor, type Encrypted, type Part } from '../column.ts';
import type { Role } from '../rule.ts';
import type { Rewriting, Write } from './rewriting.ts';

// A subquery passes an encrypted value on in one column, so that its width stays what the client
// wrote. That is the ciphertext, with the assisted text and a space before it if only that compares.

export type Form = Role | 'carried';

/** An encrypted value at some place in a statement. */
export interface Value {
  readonly secret: Encrypted;
  /** Those that can be had there. */
  readonly parts: readonly Part[];
  as(form: Form): Write;
}

export function packedPart(secret: Encrypted): Part | undefined {
  return secret.cipher.encryptor.randomised ? partFor(secret, 'assisted') : undefined;
}

/** A cast to text of any length, which some libraries put on each column that they compare. */
function changesNothing({ dialect }: Rewriting, node: Node | undefined): node is Cast {
  return (
    node?.kind === 'cast' && dialect.text.isPlain(node.type) && node.type.modifiers.length === 0
  );
}

export function withCasts(rewriting: Rewriting, expression: Expression): Expression {
  const parent = rewriting.lineage.parentOf(expression);
  return changesNothing(rewriting, parent) ? withCasts(rewriting, parent) : expression;
}

/** Claims the expression, if it is an encrypted value. */
export function valueOf(rewriting: Rewriting, expression: Expression): Value | undefined {
  const { lineage, statement, claimed } = rewriting;
  if (expression.kind === 'cast')
    return changesNothing(rewriting, expression)
      ? valueOf(rewriting, expression.operand)
      : undefined;
  const secret = lineage.of(expression);
  if (!secret) return undefined;
  claimed.add(expression);
  const column = outerSideOf(
    expression.kind === 'column' ? statement.column(expression) : undefined,
  );
  if (expression.kind !== 'column' || column?.output) {
    const isAlias = column !== undefined && !isOfSubquery(rewriting, expression);
    if (isAlias && packedPart(secret))
      lineage.refuse('an alias in HAVING for', secret, 'Name the column.');
    return carried(secret, (context) => context.text(expression));
  }
  const { start, qualifiers, name } = expression;
  const prefix: Write =
    qualifiers.length > 0 || !column?.base
      ? (context) => context.typed({ start, stop: name.start })
      : qualifierOf(rewriting, column.base.table);
  return stored(rewriting, secret, prefix);
}

/** Both sides of USING have the same value, where the inner one has any. */
function outerSideOf(column: BoundColumn | undefined): BoundColumn | undefined {
  return column?.merges ? outerSideOf(column.merges[0]) : column;
}

function isOfSubquery({ lineage, statement }: Rewriting, reference: Expression): boolean {
  const column = reference.kind === 'column' ? statement.column(reference) : undefined;
  return lineage.outlets.some(({ block }) =>
    block.outputs?.some((output) => output === column?.output),
  );
}

/** The same for a select list's column, which a star may stand for. */
export function valueOfTerm(rewriting: Rewriting, term: Term): Value | undefined {
  if (term.expression) return valueOf(rewriting, term.expression);
  const column = outerSideOf(term.column);
  const secret = rewriting.lineage.ofColumn(column);
  if (!secret) return undefined;
  return column?.base
    ? stored(rewriting, secret, qualifierOf(rewriting, column.base.table))
    : carried(secret, starred(rewriting, term));
}

/** How a statement can name a column that its star stands for. */
export function starred(rewriting: Rewriting, term: Term): Write {
  const { column, owner = column?.base?.table } = term;
  const { syntax } = rewriting.dialect;
  const name = spellingOf(rewriting, required(column, "a star's column"));
  const prefix: Write =
    typeof owner === 'object'
      ? qualifierOf(rewriting, owner)
      : () => (owner === undefined ? '' : `${syntax.identifier(owner, true)}.`);
  return (context) => prefix(context) + syntax.identifier(name(context), true);
}

/** MySQL names a result column as the query spells it, and the binder has only lower case. */
export function spellingOf(rewriting: Rewriting, column: BoundColumn): Write {
  const { dialect, lineage } = rewriting;
  const { name, base, output } = column;
  const asSpelt = (spelling: string): string =>
    spelling.toLowerCase() === name && dialect.semantics.names.partsIgnoreCase ? spelling : name;
  if (base)
    return () => asSpelt(base.column.disguise?.column ?? dialect.text.spelling(base.column));
  const { expression, column: inner } = output ?? {};
  const item = expression && lineage.parentOf(expression);
  if (item?.kind !== 'selectItem') {
    const deeper = inner && spellingOf(rewriting, inner);
    return (context) => asSpelt(deeper?.(context) ?? name);
  }
  const span = item.alias ?? (item.expression.kind === 'column' ? item.expression.name : item);
  const byText = span === item && dialect.semantics.namedByText?.(item.expression);
  return (context) =>
    byText ? context.typed(span) : asSpelt(context.typed(span).replace(/^[`'"]|[`'"]$/g, ''));
}

/** Another table may have a column with the name of a stored one. */
function qualifierOf({ statement }: Rewriting, { node }: BoundTable): Write {
  const alone =
    statement.tables.length === 1 &&
    statement.root.from.length === 1 &&
    statement.root.from[0]?.kind === 'table';
  return (context) => (alone ? '' : `${context.typed((node.alias ?? node.name).name)}.`);
}

export function stored({ dialect }: Rewriting, secret: Encrypted, prefix: Write): Value {
  const part = (role: Role): Write => {
    const name = dialect.syntax.identifier(required(partFor(secret, role), 'a part').name, true);
    return (context) => prefix(context) + name;
  };
  return withCarried(secret, secret.parts, part);
}

function withCarried(
  secret: Encrypted,
  parts: readonly Part[],
  part: (role: Role) => Write,
): Value {
  function as(form: Form): Write {
    if (form !== 'carried') return part(form);
    if (!packedPart(secret)) return part('cipher');
    const [cipher, assisted] = [part('cipher'), part('assisted')];
    return (context) =>
      `CASE WHEN ${cipher(context)} IS NOT NULL THEN concat(coalesce(${assisted(context)}, ''), ' ', ${cipher(context)}) END`;
  }
  return { secret, parts, as };
}

/** All the ciphertexts of a group are those of one value. */
export function anyOfGroup(value: Value): Value {
  return withCarried(
    value.secret,
    value.parts,
    (role) => (context) => `min(${value.as(role)(context)})`,
  );
}

function carried(secret: Encrypted, text: Write): Value {
  const packed = packedPart(secret);
  if (!packed) return { secret, parts: [secret.cipher], as: () => text };
  const space: Write = (context) => `position(' ' IN ${text(context)})`;
  return {
    secret,
    parts: [secret.cipher, packed],
    as: (form) => (context) => {
      if (form === 'carried') return text(context);
      const whole = text(context);
      return form === 'cipher'
        ? `substring(${whole} FROM ${space(context)} + 1)`
        : `substring(${whole} FROM 1 FOR ${space(context)} - 1)`;
    },
  };
}

/** The part in which all the values can be compared with each other. */
export function commonPart({ lineage }: Rewriting, first: Value, others: readonly Value[]): Part {
  const found = first.secret.comparable.find((part) =>
    [first, ...others].every(({ parts }) =>
      parts.some(
        ({ role, encryptor, confusable }) =>
          role === part.role &&
          encryptor.identity === part.encryptor.identity &&
          !(confusable && others.length > 0),
      ),
    ),
  );
  if (found) return found;
  return first.secret.comparable.length === 0
    ? lineage.refuse(
        'a comparison of',
        first.secret,
        'Give it an assistedQuery column, such as with HMAC.',
      )
    : lineage.refuse(
        'a comparison under two keys, or a collation that ignores case, of',
        first.secret,
        'Give both columns one encryptor, and a binary collation.',
      );
}
