import type { Copy } from '@shardloom/ast';
import type { CellEdit, Outlet, Output } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { opener, partFor, type Encrypted } from '../column.ts';
import { anyOfGroup, valueOfTerm, type Form } from './forms.ts';
import { isKeyedBy } from './groups.ts';
import { rewriteItems } from './items.ts';
import type { Rewriting, Write } from './rewriting.ts';

/** Has each select list give what its consumer needs, and says which of the client's columns to decrypt. */
export function rewriteOutputs(rewriting: Rewriting): Map<number, CellEdit> {
  const { lineage, statement, dialect } = rewriting;
  for (const outlet of lineage.outlets) rewriteOutlet(rewriting, outlet);

  const own = lineage.outlets.find(({ block }) => block === statement.root);
  const secrets = statement.ast.kind === 'explain' ? [] : (own?.secrets ?? []);
  return new Map(
    secrets.flatMap((secret, position) => {
      if (!secret) return [];
      const { shown } = secret;
      const name = dialect.semantics.names.partsIgnoreCase
        ? (shown.disguise?.column ?? shown.name)
        : shown.name;
      return [[position, { column: { name, type: shown.type }, edit: opener(secret) }]];
    }),
  );
}

function rewriteOutlet(rewriting: Rewriting, outlet: Outlet<Encrypted>): void {
  const { block, secrets, compared } = outlet;
  const { outputs = [] } = block;
  const owner = block.select ?? block.node;
  if (owner.kind === 'copy') {
    rewriteExport(rewriting, owner, outputs);
    return;
  }
  if (owner.kind !== 'select' && !('returning' in owner)) return;
  if (rewriting.claimed.has(owner)) return;

  const form = formOf(rewriting, outlet);
  const distinct = block.select?.distinct === true && block.distinctOn.length === 0;
  const writes = outputs.map((output, at): Write | undefined => {
    const value = secrets[at] && valueOfTerm(rewriting, output);
    if (!value) return undefined;
    const { encryptor, confusable } = required(
      partFor(value.secret, form === 'carried' ? 'cipher' : form),
      'a part',
    );
    const repeats = compared || (distinct && !isKeyedBy(outputs, output.column));
    if (repeats && (encryptor.randomised ?? confusable))
      rewriting.lineage.refuse(
        'DISTINCT, or a set operation but UNION ALL, over',
        value.secret,
        "Use GROUP BY or IN, or select its table's primary key too.",
      );
    // What a subquery has passed on can often go further as it is.
    const unchanged =
      !output.expression &&
      output.column?.output !== undefined &&
      (form === 'carried' || value.parts.length === 1);
    return unchanged
      ? undefined
      : (rewriting.grouped.has(output.column) ? anyOfGroup(value) : value).as(form);
  });
  rewriteItems(rewriting, owner, outputs, writes);
}

function formOf({ lineage, wanted }: Rewriting, { consumer, secrets }: Outlet<Encrypted>): Form {
  if (!consumer || (consumer.kind === 'subquery' && consumer.form === 'exists')) return 'cipher';
  if (consumer.kind === 'derived' || consumer.kind === 'commonTable') return 'carried';
  if (consumer.kind === 'subquery' && consumer.form === 'scalar' && secrets.length === 1)
    return 'carried';
  const secret = required(
    secrets.find((each) => each !== undefined),
    'a column',
  );
  return (
    wanted.get(consumer) ??
    lineage.refuse(
      'a copy into a plain column, variable or array of',
      secret,
      'Select the values first.',
    )
  );
}

/** `COPY table TO` becomes a query, whose header has the logical names. */
function rewriteExport(rewriting: Rewriting, copy: Copy, outputs: readonly Output[]): void {
  const { subject, columns } = copy;
  const quoted = (name: string): string => rewriting.dialect.syntax.identifier(name, true);
  const items = outputs.map(({ name, column }) => {
    const secret = rewriting.lineage.ofColumn(column);
    return secret ? `${quoted(secret.cipher.name)} AS ${quoted(name)}` : quoted(name);
  });
  // The parenthesis that closed the list of columns closes the query instead.
  const last = columns.at(-1);
  rewriting.replace(
    { start: subject.start, stop: (last ?? subject).stop },
    (context) => `(SELECT ${items.join(', ')} FROM ${context.typed(subject)}${last ? '' : ')'}`,
  );
}
