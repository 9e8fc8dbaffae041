import type { Node, Statement, TableRef } from '@shardloom/ast';
import { childrenOf, findAll } from '@shardloom/ast';
import { Refusal } from '@shardloom/spi';
import { schemaNamed, tableNamed, type MountedSchema, type Mounts } from './mounts.ts';
import type { Reference } from './statement.ts';

/** Finds the sources' tables in a statement. `implied` gives the schemas for a table that names none of them. */
export async function resolve(
  mounts: Mounts,
  ast: Statement,
  implied: (node: TableRef) => readonly MountedSchema[],
): Promise<{ references: Reference[]; others: TableRef[] }> {
  const [references, others]: [Reference[], TableRef[]] = [[], []];
  for (const node of tablesIn(ast)) {
    const named = schemaNamed(mounts, node.name.qualifiers.at(-1)?.name);
    const schemas = named ? [named] : implied(node);
    if (schemas.length === 0) others.push(node);
    else {
      requireRead(ast, node);
      const { mounted, table } = await tableNamed(schemas, node.name.name.name);
      references.push({ node, table, isDatabase: mounted.isDatabase });
    }
  }
  return { references, others };
}

/** All but those that name a common table. */
function tablesIn(ast: Statement): TableRef[] {
  const found: TableRef[] = [];
  const pending: [Node, readonly string[]][] = [[ast, []]];
  for (let next; (next = pending.pop());) {
    const [node, outer] = next;
    if (
      node.kind === 'table' &&
      (node.name.qualifiers.length > 0 || !outer.includes(node.name.name.name))
    )
      found.push(node);
    const own = 'with' in node ? node.with : undefined;
    const names = own?.tables.map(({ name }) => name.name) ?? [];
    own?.tables.forEach((common, at) =>
      pending.push([common, [...outer, ...(own.recursive ? names : names.slice(0, at))]]),
    );
    const inner = names.length > 0 ? [...outer, ...names] : outer;
    for (const child of childrenOf(node)) if (child !== own) pending.push([child, inner]);
  }
  return found.sort((a, b) => a.start - b.start);
}

function requireRead(ast: Statement, node: TableRef): void {
  const readers = [
    ...findAll(ast, 'select'),
    ...findAll(ast, 'update'),
    ...findAll(ast, 'delete'),
    ...findAll(ast, 'joinedWrite'),
  ];
  const items = [
    ...readers.flatMap(({ from }) => from),
    ...findAll(ast, 'join').flatMap(({ left, right }) => [left, right]),
    ...findAll(ast, 'merge').map(({ source }) => source),
  ];
  if (ast.kind === 'createView') throw new Refusal('a view over a source', 'Use a common table.');
  if (items.includes(node) && !node.sample && !node.period) return;
  throw new Refusal(
    `anything but a plain read of "${node.name.name.name}", which is a source's table`,
    'Name it in the FROM of a query.',
  );
}
