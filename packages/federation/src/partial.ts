import type { Call, Expression, Select } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Block, BoundColumn, Carrier } from '@shardloom/spi';
import { columnOf, hidesDigits, isAggregate, resultCalls, routineOf } from '@shardloom/spi';
import type { Spell } from './filters.ts';
import { carrierOf, type FragmentColumn } from './fragment.ts';
import type { Survey } from './survey.ts';
import { contains } from './text.ts';
import { expressionText, hasNestedAggregate } from './top.ts';
import type { Uses } from './uses.ts';

/** The types of some expressions over a block's FROM. */
export type Typer = (expressions: readonly string[]) => Promise<(Carrier | undefined)[]>;

/** An aggregate that each unit works out for its own rows. */
export interface PartialAggregate {
  readonly call: Call;
  readonly parts: readonly FragmentColumn[];
  /** The aggregate over those parts, by their staged names, that gives the whole. */
  combine(names: readonly string[]): string;
}

export interface Grouping {
  readonly aggregates: readonly PartialAggregate[];
  /** The columns that the rest of the block still uses, each as the units select it. */
  readonly columns: ReadonlyMap<BoundColumn, string>;
  readonly keys: readonly string[];
  /** The units' groups are the block's own, and no finer. */
  readonly same: boolean;
}

/**
 * Has each unit group its rows at least as finely as the block does, so that the block can group
 * them again. Unset if some aggregate needs every row.
 */
export async function groupingOf(
  survey: Survey,
  block: Block,
  select: Select,
  uses: Uses,
  spell: Spell,
  carriers: ReadonlyMap<BoundColumn, Carrier | undefined>,
  typer: Typer,
): Promise<Grouping | undefined> {
  if (hasNestedAggregate(survey, block)) return undefined;
  const calls = resultCalls(block).filter(
    (call) => isAggregate(survey, call) && call.name.name.name !== 'grouping',
  );
  // These do not mind how often a value comes, and so run as they are on the units' groups.
  const kept = calls.filter(({ distinct }) => distinct);
  const aggregates = await partialsOf(
    survey,
    calls.filter(({ distinct }) => !distinct),
    spell,
    typer,
  );
  const terms = keyTerms(survey, block, select);
  if (!aggregates || !terms) return undefined;
  const computed = terms.flatMap(({ column, expression }) =>
    column || !expression ? [] : expression,
  );
  const texts = new Map(computed.map((it) => [it, expressionText(survey, it, spell)]));
  if (
    [...kept.map((it) => expressionText(survey, it, spell)), ...texts.values()].includes(undefined)
  )
    return undefined;

  const starred = [...uses.stars.values()].flat().flatMap(({ column }) => column ?? []);
  const left = [...uses.references].filter(
    ([it]) => !aggregates.some(({ call }) => contains(call, it)),
  );
  const columnsIn = (expression: Expression): Set<BoundColumn | undefined> =>
    new Set(findAll(expression, 'column').map((it) => uses.references.get(it)));

  const columns = new Map<BoundColumn, string>();
  const keys = new Set<string>();
  let same = kept.length === 0 && select.groupBy.every(({ kind }) => kind !== 'groupingSet');
  for (const column of new Set([...left.map(([, it]) => it), ...starred])) {
    const [sql, carrier] = [spell(column), carriers.get(column)];
    if (sql === undefined || !carrier?.equality) return undefined;
    const inKeys = computed.filter((it) => columnsIn(it).has(column));
    const inKept = kept.filter((it) => columnsIn(it).has(column));
    const isKey = terms.some((term) => term.column === column);
    const decidesKeys = inKeys.length > 0 && inKeys.every((it) => columnsIn(it).size === 1);
    if (decidesKeys && !isKey && inKept.length === 0 && carrier.hasMin) {
      // Any value from the group gives the group's keys again.
      for (const expression of inKeys) keys.add(texts.get(expression) ?? sql);
      columns.set(column, `min(${sql})`);
      continue;
    }
    const isBare = ({ args, filter }: Call): boolean =>
      !filter && args.every(({ kind }) => kind === 'column');
    if ((inKeys.length > 0 || !inKept.every(isBare)) && carrier.equality !== 'exact')
      return undefined;
    same &&= isKey;
    keys.add(sql);
    columns.set(column, sql);
  }
  return { aggregates, columns, keys: [...keys], same };
}

interface KeyTerm {
  readonly column: BoundColumn | undefined;
  readonly expression: Expression | undefined;
}

/** Everything that some grouping set groups by. */
function keyTerms(survey: Survey, block: Block, { groupBy }: Select): KeyTerm[] | undefined {
  const leaves = (expression: Expression): Expression[] =>
    expression.kind === 'groupingSet' || expression.kind === 'row'
      ? expression.elements.flatMap(leaves)
      : [expression];
  const terms: KeyTerm[] = [];
  for (const term of block.groupBy) {
    if (!term) return undefined;
    if (term.expression?.kind !== 'groupingSet') terms.push(term);
    else
      terms.push(
        ...leaves(term.expression).map((it) => ({ column: columnOf(survey, it), expression: it })),
      );
  }
  // A position in a set stands for an item of the select list.
  const hasSets = groupBy.some(({ kind }) => kind === 'groupingSet');
  const isOwn = ({ column }: KeyTerm): boolean => !column || survey.owners.get(column) === block;
  return terms.every(isOwn) &&
    !(hasSets && terms.some(({ expression }) => expression?.kind === 'literal'))
    ? terms
    : undefined;
}

async function partialsOf(
  survey: Survey,
  calls: readonly Call[],
  spell: Spell,
  typer: Typer,
): Promise<PartialAggregate[] | undefined> {
  const { staging, dialect } = survey;
  const drafts: { call: Call; kind: string; sqls: string[] }[] = [];
  for (const call of calls) {
    const { name } = call.name.name;
    const builtIn =
      call.name.qualifiers.length === 0 && routineOf(survey, call)?.code === undefined;
    const kind =
      builtIn && call.orderBy.length === 0 ? dialect.semantics.aggregate(name) : undefined;
    const sql = expressionText(survey, call, spell);
    if (!kind || sql === undefined || call.args.some((it) => hasUncertainType(survey, it)))
      return undefined;
    // An aggregate of an outer query's columns is that query's, and `spell` has turned it down.
    const rest = sql.slice(call.name.stop - call.start);
    drafts.push({
      call,
      kind: name === 'count' ? name : kind,
      sqls: kind === 'avg' ? [`sum${rest}`, `count${rest}`] : [sql],
    });
  }

  const carriers = await typer(drafts.flatMap(({ sqls }) => sqls));
  const partials: PartialAggregate[] = [];
  for (const { call, kind, sqls } of drafts) {
    const [described, counted] = carriers.splice(0, sqls.length);
    const extreme = kind === 'min' || kind === 'max';
    const declared = extreme ? carrierOf(survey, columnOf(survey, call.args[0])) : undefined;
    const carrier = declared?.hasMin ? declared : described;
    const whole = extreme
      ? (partial: string) => `${call.name.name.name}(${partial})`
      : kind === 'count'
        ? (partial: string) => staging.count(partial)
        : kind === 'sum'
          ? carrier?.sum
          : carrier?.average;
    if (!carrier || !whole) return undefined;
    const parts = sqls.map((sql, at) => ({
      sql,
      carrier: at === 0 ? carrier : (counted ?? carrier),
    }));
    partials.push({
      call,
      parts,
      combine: ([partial = '', count = '']) => `(${whole(partial, count)})`,
    });
  }
  return partials;
}

/** Its description does not tell all its digits, or depends on a value that is not there yet. */
export function hasUncertainType(survey: Survey, expression: Expression): boolean {
  const untyped =
    !survey.dialect.syntax.numberedPlaceholders && findAll(expression, 'parameter').length > 0;
  return untyped || findAll(expression, 'variable').length > 0 || hidesDigits(survey, expression);
}
