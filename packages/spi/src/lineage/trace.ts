import type { Expression, Node } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Planning } from '../analysis.ts';
import type { Block, Term } from '../bound.ts';
import { refuseEscapes } from './escapes.ts';
import { flowOf, type Flow } from './flow.ts';
import type { Guard, Lineage, Outlet, SortUse } from './lineage.ts';

/** Gives nothing if no table has a protected column, and refuses where one cannot be followed. */
export function trace<Secret>(
  planning: Planning,
  guard: Guard<Secret>,
): Lineage<Secret> | undefined {
  const { statement, dialect } = planning;
  const concerned = statement.tables.some(({ table }) =>
    table.columns.some((column) => guard.secretOf(table, column) !== undefined),
  );
  if (!concerned) return undefined;

  const flow = flowOf(statement, guard, dialect.semantics);
  const terms = flow.blocks.flatMap(termsOf);
  const resolved = new Set<Node>(
    terms.flatMap(({ expression, term }) =>
      term && term.expression !== expression ? expression : [],
    ),
  );
  const keys = terms.flatMap(({ term, ...rest }): SortUse<Secret>[] => {
    // A position that is not known yet may be that of any column.
    const candidates = term
      ? [term]
      : isPosition(rest.expression)
        ? (rest.block.outputs ?? [])
        : [];
    return candidates.flatMap((each) => {
      const secret = flow.ofTerm(each);
      return secret === undefined ? [] : { ...rest, term: each, secret };
    });
  });
  refuseEscapes(planning, flow, resolved);

  const sorted = new Set(keys.map(({ expression }) => expression));
  const uses = [...findAll(statement.ast, 'subquery'), ...findAll(statement.ast, 'column')].flatMap(
    (expression) => {
      const secret = sorted.has(expression) ? undefined : flow.of(expression);
      return secret === undefined ? [] : { expression, secret };
    },
  );
  for (const { expression, secret } of uses) {
    const item = flow.parentOf(expression);
    const owner = item?.kind === 'selectItem' ? flow.parentOf(item) : undefined;
    if (owner && !flow.blockOf(owner)?.outputs)
      flow.refuse('a star whose columns it cannot list, beside', secret, 'List the columns.');
  }
  return { ...flow, uses, keys, outlets: flow.blocks.flatMap((block) => outletOf(block, flow)) };
}

type SortTerm = Pick<SortUse<never>, 'clause' | 'block' | 'expression'> & {
  readonly term: Term | undefined;
};

function termsOf(block: Block): SortTerm[] {
  const { select, query, outputs } = block;
  const paired = (
    clause: SortTerm['clause'],
    expressions: readonly Expression[],
    terms: readonly (Term | undefined)[],
  ): SortTerm[] =>
    expressions.map((expression, at) => ({ clause, block, expression, term: terms[at] }));
  const order = query?.orderBy.map(({ expression }) => expression) ?? [];
  if (!select) {
    const resolve = (key: Expression): Term | undefined =>
      key.kind === 'column'
        ? outputs?.find(({ name }) => name === key.name.name && key.qualifiers.length === 0)
        : key.kind === 'literal' && key.type === 'integer'
          ? outputs?.[Number(key.value) - 1]
          : undefined;
    return paired('ORDER BY', order, order.map(resolve));
  }
  // With keys in parentheses the two lists differ in length, and each key counts as a plain use.
  const groups = select.groupBy.length === block.groupBy.length ? block.groupBy : [];
  return [
    ...paired(
      'ORDER BY',
      order,
      block.orderBy.map(({ term }) => term),
    ),
    ...paired('GROUP BY', select.groupBy, groups),
    ...paired('DISTINCT ON', select.distinctOn, block.distinctOn),
  ];
}

function isPosition(key: Expression): boolean {
  if (key.kind === 'unary') return isPosition(key.operand);
  if (key.kind === 'row') return key.elements.some(isPosition);
  return key.kind === 'literal' || key.kind === 'parameter';
}

function outletOf<Secret>(block: Block, flow: Flow<Secret>): Outlet<Secret> | [] {
  const secrets = block.outputs?.map(flow.ofTerm) ?? [];
  const first = secrets.find((secret) => secret !== undefined);
  if (first === undefined) return [];
  let compared = false;
  let node: Node | undefined = block.node;
  for (; node && (node === block.node || passesRows(node)); node = flow.parentOf(node)) {
    if (node.kind === 'query' && node.into)
      return { block, secrets, consumer: node.into, compared };
    if (node.kind !== 'setOperation') continue;
    compared ||= !node.all || node.operator !== 'union';
    if (!flow.blockOf(node)?.outputs)
      flow.refuse('a set operation whose columns it cannot list, over', first, 'List the columns.');
  }
  return { block, secrets, consumer: node, compared };
}

function passesRows({ kind }: Node): boolean {
  return ['query', 'setOperation', 'explain', 'setStatement', 'copy'].includes(kind);
}
