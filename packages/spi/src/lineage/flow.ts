import type { ColumnRef, Expression, Node } from '@shardloom/ast';
import { childrenOf, walk } from '@shardloom/ast';
import { blocksOf, sourcesOf } from '../blocks.ts';
import type { Block, BoundColumn, BoundStatement, Output, Term } from '../bound.ts';
import { Refusal } from '../errors.ts';
import type { Guard, Lineage } from './lineage.ts';
import type { Semantics } from '../semantics.ts';

export interface Flow<Secret> extends Omit<Lineage<Secret>, 'uses' | 'keys' | 'outlets'> {
  readonly blocks: readonly Block[];
  readonly ofTerm: (term: Term | undefined) => Secret | undefined;
}

/** Follows values from table columns through subqueries, common tables and set operations. */
export function flowOf<Secret>(
  statement: BoundStatement,
  guard: Guard<Secret>,
  { names }: Semantics,
): Flow<Secret> {
  const blocks = blocksOf(statement.root);
  const parents = new Map<Node, Node>();
  walk(statement.ast, (node) => childrenOf(node).forEach((child) => parents.set(child, node)));
  const byNode = new Map<Node | undefined, Block>(
    blocks.flatMap((block) => [
      [block.node, block],
      [block.select ?? block.node, block],
    ]),
  );
  const blockOf = (node: Node): Block | undefined =>
    byNode.get(node) ?? (node.kind === 'query' ? blockOf(node.body) : undefined);

  // The binder gives these no lineage, since they may come from several places.
  const merged = new Map<Term, readonly (Output | undefined)[]>();
  for (const { node, select, outputs = [], parts } of blocks) {
    const sides = node.kind === 'setOperation' ? parts : parts.slice(-1);
    if (select || (node.kind !== 'query' && node.kind !== 'setOperation')) continue;
    outputs.forEach((output, at) =>
      merged.set(
        output,
        sides.map((side) => side.outputs?.[at]),
      ),
    );
  }

  function refuse(use: string, secret: Secret, wayRound: string): never {
    throw new Refusal(`${use} the ${guard.adjective} column "${guard.nameOf(secret)}"`, wayRound);
  }

  function ofColumn(column: BoundColumn | undefined): Secret | undefined {
    const { base, output, merges } = column ?? {};
    if (merges) return common(merges.map(ofColumn));
    return base ? guard.secretOf(base.table.table, base.column) : ofTerm(output);
  }

  // Common tables can repeat one another exponentially often.
  const known = new Map<Term, Secret | undefined>();
  function ofTerm(term: Term | undefined): Secret | undefined {
    if (!term) return undefined;
    if (!known.has(term)) {
      const sides = merged.get(term);
      const { expression, column } = term;
      known.set(
        term,
        sides ? common(valuesOf(sides)) : expression ? of(expression) : ofColumn(column),
      );
    }
    return known.get(term);
  }

  function valuesOf(sides: readonly (Output | undefined)[]): (Secret | undefined)[] {
    return sides.filter((side) => !isNull(side?.expression)).map(ofTerm);
  }

  function common(secrets: readonly (Secret | undefined)[]): Secret | undefined {
    const first = secrets.find((secret) => secret !== undefined);
    if (first === undefined) return undefined;
    if (secrets.every((secret) => secret !== undefined && guard.alike(first, secret))) return first;
    return refuse(
      'a set operation or USING that mixes other values with',
      first,
      'Keep them in columns of their own.',
    );
  }

  function of(expression: Expression): Secret | undefined {
    if (expression.kind === 'subquery' && expression.form === 'scalar')
      return ofTerm(blockOf(expression.query)?.outputs?.[0]);
    if (expression.kind !== 'column') return undefined;
    const insert = proposing(expression);
    return insert ? written(expression.name.name, insert) : ofColumn(statement.column(expression));
  }

  /** The insert whose rejected row a reference reads, as in `excluded.name`. */
  function proposing(reference: ColumnRef): Node | undefined {
    const [qualifier, more] = reference.qualifiers;
    const column = statement.column(reference);
    if (!qualifier || more || !column || column.base || column.output) return undefined;
    let node = parents.get(reference);
    while (node && node.kind !== 'onConflict') node = parents.get(node);
    const insert = node && parents.get(node);
    const name = insert?.kind === 'insert' && (insert.rowAlias?.name.name ?? names.proposedRow);
    return name === qualifier.name ? insert : undefined;
  }

  function written(name: string, write: Node, qualifier?: string): Secret | undefined {
    const block = blockOf(write);
    const tables = (block ? sourcesOf(block) : []).flatMap((source) =>
      source.kind === 'table' && source.table.written ? source.table : [],
    );
    const column = tables
      .filter(({ node }) => {
        const called = (node.alias ?? node.name).name.name;
        return qualifier === undefined || qualifier.toLowerCase() === called.toLowerCase();
      })
      .flatMap(({ columns }) => columns)
      .find(({ base }) => base?.column.name === name);
    return ofColumn(column);
  }

  const parentOf = (node: Node): Node | undefined => parents.get(node);
  return { blocks, of, ofColumn, ofTerm, parentOf, blockOf, written, refuse };
}

function isNull(expression: Expression | undefined): boolean {
  return expression?.kind === 'constant' && expression.value === null;
}
