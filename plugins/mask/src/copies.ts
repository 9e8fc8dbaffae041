import type { Expression, Insert, Node } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Lineage, Outlet, Planning } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import type { Masked } from './rule.ts';
import { onlyChooses } from './uses.ts';

/** A masked value may be written only to a column with the same mask. Gives the uses that are so. */
export function checkCopies(planning: Planning, lineage: Lineage<Masked>): Set<Expression> {
  for (const outlet of lineage.outlets) checkOutlet(planning, lineage, outlet);
  const copies = new Set<Expression>();
  for (const assignment of findAll(planning.statement.ast, 'assignment')) {
    const {
      targets: [target],
      multiple,
      value,
    } = assignment;
    if (!target || multiple || target.path) continue;
    let write = lineage.parentOf(assignment);
    if (write?.kind === 'onConflict' || write?.kind === 'mergeBranch')
      write = lineage.parentOf(write);
    const into =
      write && lineage.written(target.column.name, write, target.qualifiers?.at(-1)?.name);
    for (const result of into ? resultsOf(value) : [])
      if (lineage.of(result)?.mask === into?.mask) copies.add(result);
  }
  return copies;
}

/** The expressions of which one is the value. */
function resultsOf(value: Expression): Expression[] {
  if (value.kind === 'call' && /^(coalesce|ifnull|values?)$/.test(value.name.name.name))
    return value.args.flatMap(resultsOf);
  if (value.kind !== 'case') return [value];
  return [...value.branches.map(({ then }) => then), value.otherwise ?? []]
    .flat()
    .flatMap(resultsOf);
}

function checkOutlet(
  planning: Planning,
  lineage: Lineage<Masked>,
  { consumer, secrets }: Outlet<Masked>,
): void {
  const leaked = secrets.find(
    (secret, at) => secret && consumer && !keepsMask(consumer, secret, at),
  );
  if (leaked)
    lineage.refuse(
      'a copy, without its mask, of',
      leaked,
      'Give both columns the same mask, or leave it out.',
    );

  function keepsMask(node: Node, { mask }: Masked, position: number): boolean {
    if (node.kind === 'derived' || node.kind === 'commonTable') return true;
    // A scalar subquery is a use of its own.
    if (node.kind === 'subquery')
      return node.form === 'exists' || (node.form === 'scalar' && secrets.length === 1);
    if (node.kind === 'quantified') return onlyChooses(planning, lineage, node, false);
    return (
      node.kind === 'insert' &&
      lineage.written(columnAt(planning, node, position) ?? '', node)?.mask === mask
    );
  }
}

function columnAt({ statement }: Planning, insert: Insert, position: number): string | undefined {
  if (statement.root.node === insert) return statement.insert?.columns[position];
  if (insert.columns.length > 0) return insert.columns[position]?.column.name;
  const { table } = required(
    statement.tables.find(({ node }) => node === insert.table),
    'a table',
  );
  return table.columns.filter(({ invisible }) => !invisible)[position]?.name;
}
