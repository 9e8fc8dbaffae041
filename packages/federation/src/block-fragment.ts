import type { Node, Select, Span } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Block, BoundColumn, Carrier, TextRow } from '@shardloom/spi';
import { isGrouped, resultCalls, routineOf } from '@shardloom/spi';
import { listDependents } from './dependents.ts';
import { pushed, type Spell } from './filters.ts';
import type { Surroundings } from './flow.ts';
import { carrierOf, inletsOf, isPinpointed, lockClause } from './fragment.ts';
import type { Fragment, FragmentColumn } from './fragment.ts';
import { ignoresOutputs } from './needed.ts';
import { expandStar } from './outputs.ts';
import { groupingOf, hasUncertainType, type Grouping, type Typer } from './partial.ts';
import { baseOf, isPortable, isRepeatable, outsideRefs, type Survey } from './survey.ts';
import { alwaysTrue, clause, contains, replace, withParentheses, type Edit } from './text.ts';
import { expressionText, hasNestedAggregate, topOf } from './top.ts';
import { laterClauses, usesOf, type Uses } from './uses.ts';

export interface BlockFragment extends Fragment {
  /** The parts of the statement that it takes over. */
  readonly covers: readonly Span[];
}

/**
 * Where the units can run a block's whole FROM and WHERE, they do, and also group or cut its rows
 * if they can. One staged table then stands for all of that.
 */
export async function blockFragment(
  survey: Survey,
  block: Block,
  { facts, locks }: Surroundings,
): Promise<BlockFragment | undefined> {
  const { host, write, prefix } = survey;
  const { select, query } = block;
  const span = select && fromSpan(survey, block, select);
  const uses = select && span && usesOf(survey, block, select);
  if (!select || !span || !uses) return undefined;
  if (isUsedByInnerHaving(survey, select, uses.references.keys())) return undefined;
  const from = write(span);
  const own = select.where ? [`(${write(select.where)})`] : [];
  const rows = `FROM ${from}${clause('WHERE', own)}`;
  if (!(await host.spreads(`SELECT 1 ${rows}`))) return undefined;

  const spell: Spell = (column) => uses.spellings.get(column);
  const typer: Typer = async (items) =>
    items.length === 0
      ? []
      : (await host.describe(`SELECT ${items.join(', ')} FROM ${from}`)).map((it) =>
          survey.staging.computed(it),
        );
  const carriers = await carriersOf(survey, uses, typer);
  const lock = lockClause(
    survey,
    query?.locking.length ? query.locking : locks,
    !!query?.locking.length,
  );
  const groups = isGrouped(survey, block) || (ignoresRepeats(survey, block, select) && lock === '');
  const grouping = groups
    ? await groupingOf(survey, block, select, uses, spell, carriers, typer)
    : undefined;

  const selected =
    grouping?.columns ?? new Map([...carriers.keys()].map((it) => [it, spell(it) ?? '']));
  const columns: FragmentColumn[] = [];
  const alias = `${prefix}b${survey.blocks.indexOf(block)}`;
  const add = (column: FragmentColumn): string => `${alias}.${prefix}c${columns.push(column) - 1}`;
  const names = new Map<BoundColumn, string>();
  for (const [column, sql] of selected) {
    const carrier = carriers.get(column);
    if (!carrier) return undefined;
    names.set(column, add({ sql, carrier, base: baseOf(column) }));
  }
  const totals = (grouping?.aggregates ?? []).map((it) =>
    replace(it.call, it.combine(it.parts.map(add))),
  );
  const {
    sql: tail,
    few,
    chosenGroups,
  } = grouping
    ? await groupedTail(survey, block, select, rows, grouping, spell)
    : plainTail(survey, block, select, spell);

  const stage = (staged: readonly TextRow[]): Edit[] => {
    const declared = columns.map(({ carrier }, at) => ({ name: `${prefix}c${at}`, carrier }));
    return [
      replace(span, ` ${survey.staging.table(declared, staged)} AS ${alias} `),
      ...(select.where ? [replace(select.where, ` ${alwaysTrue} `)] : []),
      ...(query?.locking ?? []).map((it) => replace(it, '')),
      ...totals,
      ...listDependents(survey, block, names),
      ...[...uses.references].flatMap(([it, column]) =>
        names.has(column) ? replace(it, ` ${names.get(column) ?? ''} `) : [],
      ),
      ...starEdits(survey, select, uses, names),
    ];
  };
  const inherited = facts.flatMap((it) =>
    it.kind === 'filter' ? (pushed(survey, it, spell, false)?.sql ?? []) : [],
  );
  const tables = survey.statement.tables.filter(({ node }) => contains(span, node));
  return {
    from,
    where: [...own, ...inherited],
    tail: tail + lock,
    chosenGroups,
    columns,
    inlets: inletsOf(survey, facts, spell),
    table: undefined,
    few: few || tables.every(isPinpointed),
    locks: lock !== '',
    stage,
    covers: select.where ? [span, select.where] : [span],
  };
}

/** The span of a FROM that has something to stage and that, with its WHERE, can run apart from the rest. */
function fromSpan(survey: Survey, block: Block, { form, from, where }: Select): Span | undefined {
  const [first, last] = [from[0], from.at(-1)].map(
    (it) => it && withParentheses(survey.host.sql, it),
  );
  if (form !== 'select' || !first || !last) return undefined;
  const span = { start: first.start, stop: last.stop };
  const standsAlone = (node: Node): boolean =>
    isPortable(survey, node) && outsideRefs(survey, node, block.node).length === 0;
  const stages = [...survey.staged].some(({ node }) => contains(span, node));
  return stages && [...from, ...(where ? [where] : [])].every(standsAlone) ? span : undefined;
}

async function carriersOf(
  survey: Survey,
  uses: Uses,
  typer: Typer,
): Promise<Map<BoundColumn, Carrier | undefined>> {
  const starred = [...uses.stars.values()].flat().flatMap(({ column }) => column ?? []);
  const used = [...new Set([...uses.references.values(), ...starred])];
  const isCertain = ({ output }: BoundColumn): boolean =>
    output?.expression
      ? !hasUncertainType(survey, output.expression)
      : !!output?.column && isCertain(output.column);
  const computed = used.filter((column) => !baseOf(column) && isCertain(column));
  const described = await typer(computed.map((column) => uses.spellings.get(column) ?? ''));
  return new Map(used.map((it) => [it, carrierOf(survey, it) ?? described[computed.indexOf(it)]]));
}

/** Whether a row that comes twice adds nothing. */
function ignoresRepeats(survey: Survey, block: Block, select: Select): boolean {
  const { node, query } = block;
  const isTested =
    findAll(survey.statement.ast, 'quantified').some(({ right }) => right === node) ||
    ignoresOutputs(survey, block);
  const plain = select.items.every(
    ({ expression }) => expression.kind === 'column' || expression.kind === 'star',
  );
  return (
    ((select.distinct && select.distinctOn.length === 0) || (isTested && !query?.limit)) &&
    !resultCalls(block).some(({ over }) => over) &&
    laterClauses(block, select).every((it) => isRepeatable(survey, it)) &&
    // Anything computed might tell apart values that are equal.
    ((plain && !select.having && block.orderBy.every(({ term }) => term?.column)) ||
      areExact(survey, block, select))
  );
}

function areExact(survey: Survey, block: Block, select: Select): boolean {
  return laterClauses(block, select)
    .flatMap((it) => findAll(it, 'column'))
    .every((it) => carrierOf(survey, survey.statement.column(it))?.equality === 'exact');
}

interface Tail {
  readonly sql: string;
  readonly few: boolean;
  readonly chosenGroups?: string | undefined;
}

function plainTail(survey: Survey, block: Block, select: Select, spell: Spell): Tail {
  const whole = !select.distinct && !select.having && !isGrouped(survey, block);
  const top = whole ? topOf(survey, block, spell) : undefined;
  return { sql: top?.sql ?? '', few: top !== undefined };
}

async function groupedTail(
  survey: Survey,
  block: Block,
  select: Select,
  rows: string,
  { keys, aggregates, same }: Grouping,
  spell: Spell,
): Promise<Tail> {
  // A unit that has no rows must not make a group.
  if (keys.length === 0)
    return { sql: aggregates.length > 0 ? ' HAVING count(*) > 0' : ' LIMIT 1', few: true };
  const grouped = clause('GROUP BY', keys);
  if (!isGrouped(survey, block)) {
    const plain = !select.having && block.outputs?.every(({ column }) => column && spell(column));
    const top =
      plain && block.orderBy.every(({ term }) => term?.column)
        ? topOf(survey, block, spell)
        : undefined;
    return { sql: grouped + (top?.sql ?? ''), few: top !== undefined };
  }

  // If each group is on one unit, the units can also choose among them.
  const having = select.having && expressionText(survey, select.having, spell);
  const mayCut = !select.distinct && (having !== undefined || !select.having);
  const top = mayCut ? topOf(survey, block, spell) : undefined;
  const choice = clause('HAVING', having === undefined ? [] : [having]) + (top?.sql ?? '');
  const varies =
    resultCalls(block).some((call) => routineOf(survey, call)?.returnsSet) ||
    hasNestedAggregate(survey, block);
  const local =
    same &&
    choice !== '' &&
    !varies &&
    (await survey.host.spreads(`SELECT 1 FROM (SELECT 1 ${rows}${grouped}) AS ${survey.prefix}g0`));
  if (!local) return { sql: grouped, few: false };
  const sql = grouped + choice;
  return top ? { sql, few: true } : { sql, few: false, chosenGroups: sql };
}

function starEdits(
  survey: Survey,
  select: Select,
  uses: Uses,
  names: ReadonlyMap<BoundColumn, string>,
): Edit[] {
  return select.items.flatMap(({ expression }) => {
    if (expression.kind !== 'star') return [];
    const outputs = uses.stars.get(expression);
    return outputs
      ? expandStar(survey, expression, outputs, (it) => names.get(it))
      : replace(expression, ' 1 ');
  });
}

/** A reference from a subquery's HAVING must keep its name, or it may be taken for a later item's. */
function isUsedByInnerHaving(survey: Survey, select: Select, references: Iterable<Node>): boolean {
  const inner = findAll(survey.statement.ast, 'select').flatMap((it) =>
    it !== select && it.having && !contains(it.having, select) ? it.having : [],
  );
  return [...references].some((reference) => inner.some((having) => contains(having, reference)));
}
