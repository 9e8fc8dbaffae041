import type { FromItem } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundColumn } from '@shardloom/spi';
import { commonPart, stored } from './forms.ts';
import type { Rewriting } from './rewriting.ts';

/** USING and NATURAL go by the names that the server knows. */
export function rewriteJoins(rewriting: Rewriting): void {
  const { statement, lineage, dialect } = rewriting;
  const all = statement.tables.flatMap(({ columns }) => columns);
  const passedOn = lineage.outlets.flatMap(({ block, secrets }) =>
    secrets.map((secret, at) => ({ secret, name: block.outputs?.[at]?.name })),
  );
  const columnsOf = (item: FromItem): readonly BoundColumn[] =>
    item.kind === 'join'
      ? [...columnsOf(item.left), ...columnsOf(item.right)]
      : (statement.tables.find(({ node }) => node === item)?.columns ?? []);
  const renames = findAll(statement.ast, 'commonTable')
    .flatMap(({ columns }) => columns)
    .concat(findAll(statement.ast, 'derived').flatMap(({ alias }) => alias?.columns ?? []));

  for (const join of findAll(statement.ast, 'join')) {
    const some = all.map(lineage.ofColumn).find((secret) => secret !== undefined);
    if (join.natural && some) lineage.refuse('a NATURAL join beside', some, 'Join with ON.');
    for (const name of join.using) {
      const [left, right] = [join.left, join.right].map((side) =>
        lineage.ofColumn(columnsOf(side).find((column) => column.name === name.name)),
      );
      const renamed = renames.some((each) => each.name === name.name);
      const suspect =
        left ??
        right ??
        passedOn.find((each) => each.secret && (renamed || each.name === name.name))?.secret;
      if (!suspect) continue;
      const [one, other] = [left, right].map(
        (secret) => secret && stored(rewriting, secret, () => ''),
      );
      const part =
        one && other && join.type !== 'full' ? commonPart(rewriting, one, [other]) : undefined;
      if (!part || !other?.parts.some((each) => each.role === part.role && each.name === part.name))
        lineage.refuse('USING with', suspect, 'Join with ON.');
      else rewriting.replace(name, () => dialect.syntax.identifier(part.name, true));
    }
  }
}
