import type { Assignment, Case, Expression, Node, Target } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import { required } from '@shardloom/spi';
import { noValue, partFor, type Encrypted, type Part } from '../column.ts';
import { declaredLength } from '../lengths.ts';
import { stored, valueOf, type Value } from './forms.ts';
import { assigned } from './plaintext.ts';
import { list, type Rewriting, type Write } from './rewriting.ts';

/** What is written to each of an encrypted column's stored ones, in the order of `storedColumns`. */
export function storedValues(
  rewriting: Rewriting,
  expression: Expression,
  secret: Encrypted,
): Write[] {
  const parts = secret.parts.map((part): Write => {
    const write = partOf(rewriting, expression, secret, part);
    if (!secret.fillsBlank || part !== secret.cipher) return write;
    return (context) => {
      const text = write(context);
      if (text === 'NULL') throw noValue(secret, 'NULL');
      if (text === 'DEFAULT' && secret.shown.default === undefined)
        throw noValue(secret, 'nothing');
      return text;
    };
  });
  return secret.plain === undefined ? parts : [...parts, () => 'NULL'];
}

/** Quoted, with the cipher column first. */
export function storedColumns({ dialect }: Rewriting, { parts, plain }: Encrypted): string[] {
  const names = [...parts.map(({ name }) => name), ...(plain === undefined ? [] : [plain])];
  return names.map((name) => dialect.syntax.identifier(name, true));
}

function partOf(
  rewriting: Rewriting,
  expression: Expression,
  secret: Encrypted,
  part: Part,
): Write {
  const inner = (each: Expression): Write => partOf(rewriting, each, secret, part);
  if (expression.kind === 'default') return () => 'DEFAULT';
  const value = valueOf(rewriting, expression) ?? proposed(rewriting, expression);
  if (value) return copied(rewriting, value, secret, part);
  if (expression.kind === 'call' && /^(coalesce|ifnull)$/.test(expression.name.name.name)) {
    const args = list(expression.args.map(inner));
    return (context) => `coalesce(${args(context)})`;
  }
  const choice = choiceIn(withoutCast(rewriting, expression, secret));
  if (!choice || !isRepeatable(rewriting, choice, secret))
    return assigned(rewriting, expression, secret, part);
  const { operand, branches, otherwise } = choice;
  const results = branches.map(({ when, then }) => ({ when, then: inner(then) }));
  const last = otherwise && inner(otherwise);
  return (context) =>
    [
      operand ? `CASE (${context.text(operand)})` : 'CASE',
      ...results.map(({ when, then }) => `WHEN (${context.text(when)}) THEN ${then(context)}`),
      last ? `ELSE ${last(context)} END` : 'END',
    ].join(' ');
}

/** Leaves out a cast that cuts off nothing which the column could hold. */
export function withoutCast(
  { dialect }: Rewriting,
  expression: Expression,
  { shown }: Encrypted,
): Expression {
  if (expression.kind !== 'cast' || !dialect.text.isPlain(expression.type)) return expression;
  const fits = (declaredLength(expression.type) ?? Infinity) >= (shown.type.length ?? Infinity);
  return fits ? expression.operand : expression;
}

type Choice = Pick<Case, 'operand' | 'branches' | 'otherwise'>;

/** CASE, or MySQL's IF. */
function choiceIn(expression: Expression): Choice | undefined {
  if (expression.kind === 'case') return expression;
  if (expression.kind !== 'call' || expression.name.name.name !== 'if') return undefined;
  const [when, then, otherwise] = expression.args;
  return when && then && otherwise && { operand: undefined, branches: [{ when, then }], otherwise };
}

/** Its conditions run once for each stored column, and in MySQL see those that are already set. */
function isRepeatable(
  { lineage }: Rewriting,
  { operand, branches }: Choice,
  secret: Encrypted,
): boolean {
  const conditions = [...(operand ? [operand] : []), ...branches.map(({ when }) => when)];
  const kinds = ['call', 'query', 'variable'] as const;
  return conditions.every(
    (condition) =>
      kinds.every((kind) => findAll(condition, kind).length === 0) &&
      findAll(condition, 'column').every((column) => lineage.of(column) !== secret),
  );
}

/** MySQL's `VALUES(column)`. */
function proposed(rewriting: Rewriting, expression: Expression): Value | undefined {
  if (expression.kind !== 'call' || !/^values?$/.test(expression.name.name.name)) return undefined;
  const secret = expression.args[0] && valueOf(rewriting, expression.args[0])?.secret;
  if (!secret) return undefined;
  const own = stored(rewriting, secret, () => '');
  return { ...own, as: (form) => (context) => `VALUES(${own.as(form)(context)})` };
}

/** Ciphertext moves as it is, so it must suit its new column with nothing checked or worked out. */
export function copied({ lineage }: Rewriting, value: Value, target: Encrypted, part: Part): Write {
  const source = value.parts.find(({ role }) => role === part.role);
  const [from = Infinity, to = Infinity] = [value.secret, target].map(
    ({ shown }) => shown.type.length,
  );
  if (!source && partFor(value.secret, part.role))
    lineage.refuse('a copy through a subquery of', value.secret, 'Join its table instead.');
  if (
    source?.encryptor.identity === part.encryptor.identity &&
    source.capacity <= part.capacity &&
    from <= to
  )
    return value.as(part.role);
  return lineage.refuse(
    `a copy into "${target.name}", which is shorter or stored otherwise, from`,
    value.secret,
    'Select the values first, then write them.',
  );
}

export function targetOf({ lineage }: Rewriting, target: Target): Encrypted | undefined {
  let write: Node | undefined = target;
  while (write && !/^(insert|update|merge|joinedWrite|copy)$/.test(write.kind))
    write = lineage.parentOf(write);
  const secret = lineage.written(
    target.column.name,
    required(write, 'a write'),
    target.qualifiers?.at(-1)?.name,
  );
  if (secret && target.path)
    lineage.refuse('a write to a part of', secret, 'Give the whole value.');
  return secret;
}

export function rewriteAssignments(rewriting: Rewriting, assignment: Assignment): void {
  const { targets, multiple, value } = assignment;
  for (const target of targets) {
    const secret = targetOf(rewriting, target);
    if (!secret) continue;
    if (multiple)
      rewriting.lineage.refuse('an assignment to a list that has', secret, 'Assign it by itself.');
    rewriting.replace(assignment, assignments(rewriting, target, value, secret));
  }
}

function assignments(
  rewriting: Rewriting,
  target: Target,
  value: Expression,
  secret: Encrypted,
): Write {
  const names = storedColumns(rewriting, secret);
  const qualifier = { start: target.start, stop: target.column.start };
  return list(
    storedValues(rewriting, value, secret).map(
      (write, at) => (context) =>
        `${context.typed(qualifier)}${names[at] ?? ''} = ${write(context)}`,
    ),
  );
}
