import type { Like, Node } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Translation, Use, Values } from '@shardloom/spi';
import { originOf, required } from '@shardloom/spi';
import { opener, partFor, type Encrypted, type Part } from '../column.ts';
import { anyCharacter, digestPattern, matches, patternEscape } from '../patterns.ts';
import { readPattern, type Pattern } from '../patterns.ts';
import { valueOf, withCasts } from './forms.ts';
import { exactly, plaintextOf } from './plaintext.ts';
import type { Rewriting, Write } from './rewriting.ts';

type Prepare = NonNullable<Translation['prepare']>;

/** The ciphertexts of the rows whose digest matches, by whether their value does. */
interface Found {
  /** What follows the like column to find them. */
  readonly test: string;
  readonly hits: readonly string[];
  readonly misses: readonly string[];
}

const maxCandidates = 100_000;

/**
 * A digest matches more than its pattern. So the rows that it finds are decrypted first, and the
 * statement asks for the ciphertexts of those that really match, which is exact wherever it stands.
 */
export function rewriteLikes(rewriting: Rewriting): Prepare | undefined {
  const { lineage } = rewriting;
  const steps = lineage.uses.flatMap((use) => {
    const operand = withCasts(rewriting, use.expression);
    const like = lineage.parentOf(operand);
    const fits = like?.kind === 'like' && like.operator === 'like' && like.operand === operand;
    return fits ? rewriteLike(rewriting, like, use) : [];
  });
  if (steps.length === 0) return undefined;
  return async (values, ask) => {
    for (const step of steps) await step(values, ask);
  };
}

function rewriteLike(rewriting: Rewriting, like: Like, use: Use<Encrypted>): Prepare {
  const { lineage, statement, dialect } = rewriting;
  const { expression, secret } = use;
  const refuse = (what: string, wayRound: string): never => lineage.refuse(what, secret, wayRound);
  const part = partFor(secret, 'like') ?? refuse('LIKE on', 'Give it a likeQuery column.');
  const column = expression.kind === 'column' ? statement.column(expression) : undefined;
  const path = pathToFilter(rewriting, like);
  if (!originOf(column) || (rewriting.grouped.has(column) && !path))
    refuse(
      'LIKE on a group, set operation or subquery of',
      'Put it in the WHERE of its own table.',
    );
  const value = required(valueOf(rewriting, expression), 'a value');
  const cipher = value.as('cipher');
  const turned = path && (like.negated || path.some(({ kind }) => kind !== 'logical'));
  const digest = turned && value.parts.includes(part) ? value.as('like') : undefined;
  const pattern = patternOf(rewriting, like, secret);
  const open = opener(secret);
  const found = new WeakMap<Values, Found | null>();

  function among(stored: readonly string[]): Write {
    const literals = stored.map((each) => exactly(rewriting, secret.cipher, each)).join(', ');
    return (context) =>
      `${cipher(context)} ${literals === '' ? `<> ${cipher(context)}` : `IN (${literals})`}`;
  }

  rewriting.replace(like, (context) => {
    const known = found.get(context.values);
    if (known === undefined) return `(${cipher(context)} LIKE ${pattern.draft(context)})`;
    if (known === null) return `(${cipher(context)} = NULL)`;
    const hit = among(known.hits)(context);
    // A candidate that was written since is unknown, or NOT LIKE would delete a row that matches.
    const unseen = digest
      ? ` OR (${digest(context)} ${known.test} AND NOT (${among(known.misses)(context)}) AND NULL)`
      : '';
    return like.negated ? `(NOT (${hit}${unseen}))` : `(${hit}${unseen})`;
  });

  return async (values, ask) => {
    const pieces = pattern.read(values);
    if (!pieces) return void found.set(values, null);
    const literal = dialect.supply.literal(digestPattern(pieces, part.encryptor));
    const test = `LIKE ${literal} ESCAPE '${patternEscape}'`;
    const rows = await ask(candidatesQuery(rewriting, secret, part, test));
    if (rows.length > maxCandidates)
      refuse(`a LIKE that over ${maxCandidates} rows may match, on`, 'Give more of the text.');
    const [hits, misses]: [string[], string[]] = [[], []];
    for (const stored of new Set(rows.flatMap(([each]) => each ?? [])))
      (matches(pieces, open(stored)) ? hits : misses).push(stored);
    return void found.set(values, { test, hits, misses });
  };
}

/** The nodes between one and the WHERE or ON that it is in. Unset if it is in another clause. */
function pathToFilter(rewriting: Rewriting, node: Node): Node[] | undefined {
  const parent = rewriting.lineage.parentOf(node);
  if (!parent || parent.kind === 'query') return undefined;
  if (('where' in parent && parent.where === node) || ('on' in parent && parent.on === node))
    return [];
  const rest = pathToFilter(rewriting, parent);
  return rest && [parent, ...rest];
}

function patternOf(
  rewriting: Rewriting,
  { pattern, escape }: Like,
  secret: Encrypted,
): { readonly draft: Write; read(values: Values): Pattern | null } {
  const { lineage, dialect } = rewriting;
  const given = plaintextOf(rewriting, pattern, secret, 'compare');
  const givenEscape = escape && plaintextOf(rewriting, escape, secret, 'compare');
  const ofBytes = findAll(pattern, 'unary').some(({ operator }) => operator === 'binary');
  return {
    draft: (context) =>
      given.draft(context) +
      (givenEscape?.isUnbound(context.values) ? ` ESCAPE ${givenEscape.draft(context)}` : ''),
    read(values) {
      const [text, mark] = [given.read(values), givenEscape ? givenEscape.read(values) : '\\'];
      if (text === null || mark === null) return null;
      // Servers differ on what escapes when no character is named.
      const named = givenEscape !== undefined && mark !== '';
      const certain = named
        ? Array.from(mark).length === 1
        : !/[\\\0]/.test(text) || (!givenEscape && dialect.text.escapesLike(values));
      const pieces =
        (certain ? readPattern(text, mark) : undefined) ??
        lineage.refuse(
          'this escape in LIKE on',
          secret,
          'Name one character with ESCAPE, and do not end the pattern with it.',
        );
      if (ofBytes && pieces.includes(anyCharacter))
        lineage.refuse('LIKE BINARY with a "_" on', secret, 'Leave BINARY out.');
      return pieces;
    },
  };
}

function candidatesQuery(
  { dialect, catalog, statement }: Rewriting,
  { table: { schema, name }, cipher }: Encrypted,
  part: Part,
  test: string,
): string {
  const quoted = (each: string): string => dialect.syntax.identifier(each, true);
  const table =
    dialect.databases && schema === catalog.defaultSchema
      ? quoted(name)
      : `${quoted(schema)}.${quoted(name)}`;
  const locks =
    dialect.semantics.writesPassSnapshot && statement.tables.some((each) => each.written);
  const query = `SELECT ${quoted(cipher.name)} FROM ${table} WHERE ${quoted(part.name)} ${test}`;
  return `${query} LIMIT ${maxCandidates + 1}${locks ? ' FOR UPDATE' : ''}`;
}
