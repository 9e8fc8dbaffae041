import type { BoundColumn, Term } from '@shardloom/spi';
import { commonPart, valueOfTerm } from './forms.ts';
import { list, type Rewriting } from './rewriting.ts';

export function rewriteGroups(rewriting: Rewriting): void {
  const { lineage } = rewriting;
  for (const { clause, expression, term, secret, block } of lineage.keys) {
    if (clause !== 'GROUP BY')
      lineage.refuse(clause, secret, 'Use another column, or sort in the client.');
    const value =
      term.column && expression.kind !== 'parameter' ? valueOfTerm(rewriting, term) : undefined;
    const randomised = secret.cipher.encryptor.randomised === true;
    if (!value || (randomised && !term.column?.base))
      return lineage.refuse('GROUP BY a subquery of', secret, 'Group by the column itself.');
    const keyed = isKeyedBy(block.groupBy, term.column);
    if (!keyed) commonPart(rewriting, value, [value]);
    if (!keyed && randomised) rewriting.grouped.add(term.column);
    // The select list and HAVING may use any of these. One value may have two digests for LIKE.
    const parts = value.parts.filter(
      ({ role, encryptor }) => role !== 'like' && (keyed || !encryptor.randomised),
    );
    rewriting.replace(expression, list(parts.map(({ role }) => value.as(role))));
  }
  return undefined;
}

/** The terms have its table's primary key, so rows that agree in them have the very same ciphertext. */
export function isKeyedBy(
  terms: readonly (Term | undefined)[],
  column: BoundColumn | undefined,
): boolean {
  const table = column?.base?.table;
  const key = table?.table.parts.find(({ primary }) => primary)?.unique;
  const names = terms.flatMap((term) => {
    const base = term?.column?.base;
    return base && base.table === table ? base.column.name : [];
  });
  return key?.total === true && key.columns.every((name) => names.includes(name));
}
