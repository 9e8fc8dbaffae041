import type { SortItem } from '@shardloom/ast';
import type {
  Block,
  KeyUse,
  MergeKey,
  MergeRecipe,
  Plan,
  SortKey,
  Term,
  Token,
} from '@shardloom/spi';
import { Refusal, sameTerm } from '@shardloom/spi';
import { outsideAggregates, requireCombinable } from './groups.ts';
import { HiddenColumns } from './hidden.ts';
import { keyOrder } from './key-order.ts';
import { columnOf, isGrouped } from './planning.ts';
import type { Planning } from './planning.ts';
import { requireRepeatable, unrepeatable } from './repeatable.ts';
import { covers, groupsAreLocal, requireLocalPartitions, type Spread } from './spread.ts';
import { planWindow } from './window.ts';

export type Scatter = Pick<Plan, 'tokens' | 'recipe' | 'window' | 'neverEmpty'>;

/** Plans a query whose rows are spread over the units: what they return, and how it is merged. */
export function planScatterQuery(planning: Planning, spread: Spread): Scatter {
  const block = planning.statement.root;
  const { query } = block;
  requireLocalPartitions(planning, block, spread);
  // Each unit locks a page of its own. Rivals that wait get the same rows for that, and others do not.
  const impatient = query?.limit && query.locking.find(({ wait }) => wait !== 'wait');
  if (impatient) {
    throw new Refusal(
      `LIMIT with ${impatient.wait.toUpperCase()} on several shards: each would lock rows that are not returned`,
      'Give the sharding key, or select candidates without locking and then lock each by its key.',
    );
  }

  const combining = isGrouped(planning, block) && !groupsAreLocal(block, spread);
  const deduplicating = isDistinct(block) && (combining || !covers(block.outputs ?? [], spread));
  const paging = query?.limit && planWindow(planning, query.limit, combining);
  const byKey = keyOrder(planning);
  const ordering = byKey?.terms.map(ascending) ?? orderOf(planning, block);
  const merging =
    combining || deduplicating || ordering.length > 0
      ? planMerge(planning, ordering, combining, deduplicating)
      : undefined;
  return {
    recipe: merging?.recipe ?? { kind: 'concatenate' },
    tokens: [
      ...(merging?.tokens ?? []),
      ...(paging?.tokens ?? []),
      ...(byKey ? [byKey.token] : []),
    ],
    window: paging?.window,
    neverEmpty: merging?.regroups === true && block.groupBy.length === 0,
  };
}

function isDistinct({ select, distinctOn }: Block): boolean {
  return select?.distinct === true && distinctOn.length === 0;
}

interface Ordering {
  readonly item: Pick<SortItem, 'direction' | 'nulls'>;
  readonly term: Term | undefined;
}

/** `ORDER BY NULL` orders nothing, but does keep groups from being sorted. */
function orderOf(planning: Planning, block: Block): readonly Ordering[] {
  const { orderBy, groupBy, outputs = [] } = block;
  const blurred =
    isDistinct(block) && !groupBy.every((term) => term && selectedAs(planning, term, outputs));
  if (orderBy.length > 0 || !planning.dialect.semantics.sortsGroups || blurred) {
    return orderBy.filter(({ item }) => item.expression.kind !== 'constant');
  }
  return groupBy.map(ascending);
}

function ascending(term: Term | undefined): Ordering {
  return { item: { direction: 'asc', nulls: undefined }, term };
}

function planMerge(
  planning: Planning,
  ordering: readonly Ordering[],
  combining: boolean,
  deduplicating: boolean,
): { recipe: MergeRecipe; tokens: Token[]; regroups: boolean } {
  const block = planning.statement.root;
  const { outputs } = block;
  if (!outputs?.length) {
    throw new Refusal('a merge of columns that it cannot list', 'Name the columns instead of *.');
  }
  const hidden = new HiddenColumns(planning, outputs.length, combining);

  if (combining) {
    requireCombinable(planning, block);
    for (const term of outputs) requireRepeatable(planning, term);
    outputs.forEach((output, column) => hidden.combine(output, column));
  }

  const key = (term: Term | undefined, use: KeyUse = 'equality'): MergeKey =>
    hidden.key(requireRepeatable(planning, term), use);
  const group = combining
    ? {
        keys: block.groupBy.map((term) => key(term && requireNoAlias(planning, term))),
        aggregates: hidden.aggregates,
      }
    : undefined;
  const distinct = deduplicating ? outputs.map((term) => key(term)) : undefined;

  const order = ordering.map(({ item, term }): SortKey => {
    if (item.direction === 'using') {
      throw new Refusal('ORDER BY ... USING on several shards', 'Use ASC or DESC.');
    }
    if (term) requireNoAlias(planning, term);
    const selected = term && selectedAs(planning, term, outputs);
    // The hidden column would put it in the select list, and so hide the server's own error.
    if (!selected && isDistinct(block)) {
      throw new Refusal('DISTINCT with an ORDER BY that is not selected', 'Select it.');
    }
    const descending = item.direction === 'desc';
    const nullsFirst = item.nulls
      ? item.nulls === 'first'
      : planning.dialect.semantics.nullsSortFirst !== descending;
    // The server sorts by the hidden column itself unless the select list has the same thing,
    // so even `ORDER BY random()` is computed once. Where it does not, the order is random still.
    const once =
      term &&
      !selected &&
      !combining &&
      !unrepeatable(planning, term, ['set']) &&
      unrepeatable(planning, term, ['random']);
    return {
      ...(once ? hidden.key(term, 'order') : key(selected ?? term, 'order')),
      descending,
      nullsFirst,
    };
  });

  return {
    recipe: { kind: 'merge', width: outputs.length, hidden: hidden.count, group, order, distinct },
    tokens: hidden.tokens(),
    regroups: hidden.regroups,
  };
}

function selectedAs(planning: Planning, term: Term, outputs: readonly Term[]): Term | undefined {
  return outputs.includes(term) ? term : outputs.find((output) => sameTerm(planning, output, term));
}

/** One item of a select list cannot see another's name, as an expression in ORDER BY may. */
function requireNoAlias(planning: Planning, term: Term): Term {
  const { statement, dialect } = planning;
  const { outputs = [], select } = statement.root;
  if (!term.expression || term.column || outputs.some((output) => output === term)) return term;
  const alias = outsideAggregates(planning, term.expression).find((reference) => {
    const item = select?.items.find(({ alias }) => alias?.name === reference.name.name);
    if (!item || reference.qualifiers.length > 0) return false;
    const column = statement.column(reference);
    return (
      !column ||
      (dialect.semantics.names.aliasesInHaving && column !== columnOf(planning, item.expression))
    );
  });
  if (!alias) return term;
  throw new Refusal(
    `an expression over the alias "${alias.name.name}" in a merge of several shards`,
    'Write out what the alias stands for, or qualify the column.',
  );
}
