import { findAll } from '@shardloom/ast';
import type { Block, BoundColumn } from '@shardloom/spi';
import { carrierOf } from './fragment.ts';
import { expandStar, starsOf } from './outputs.ts';
import type { Survey } from './survey.ts';
import { contains, insert, replace, type Edit } from './text.ts';

/**
 * A query that groups by a table's primary key may use its other columns freely. Staged rows have
 * no key, so those columns join the GROUP BY, which changes no group.
 */
export function listDependents(
  survey: Survey,
  block: Block,
  staged: ReadonlyMap<BoundColumn, string>,
): Edit[] {
  const { select } = block;
  const [first] = select?.groupBy ?? [];
  if (!select || !first || !survey.staging.listsDependents) return [];
  const keys = new Set(block.groupBy.map((term) => term?.column));
  const isDependent = (column: BoundColumn): boolean => {
    const table = column.base?.table;
    const primary = table?.table.parts.find((part) => part.primary)?.unique?.columns;
    const isKey = (name: string): boolean =>
      table?.columns.some((it) => it.base?.column.name === name && keys.has(it)) === true;
    return !keys.has(column) && primary?.every(isKey) === true;
  };

  const listed: string[] = [];
  // A value that cannot be compared is grouped by its text, and made from that again.
  const restored = new Map<BoundColumn, string>();
  for (const [column, name] of staged) {
    const carrier = carrierOf(survey, column);
    if (!carrier || !isDependent(column)) continue;
    const text = `CAST(${name} AS ${carrier.stagedAs})`;
    listed.push(carrier.equality ? name : text);
    if (!carrier.equality) restored.set(column, carrier.restore(text));
  }
  if (listed.length === 0) return [];
  const edits = [insert(first.start, ` ${listed.join(', ')}, `)];
  if (restored.size === 0) return edits;

  for (const reference of select.items.flatMap((item) => findAll(item, 'column'))) {
    const column = survey.statement.column(reference);
    const text = column && restored.get(column);
    if (text && !block.subqueries.some(({ node }) => contains(node, reference)))
      edits.push(replace(reference, text));
  }
  for (const [star, outputs] of starsOf(block) ?? [])
    edits.push(
      expandStar(survey, star, outputs, (column) => restored.get(column) ?? staged.get(column)),
    );
  return edits;
}
