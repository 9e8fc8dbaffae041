import type { Copy } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundInsert, Planner, Token } from '@shardloom/spi';
import { Deferral, Refusal, required } from '@shardloom/spi';
import { clockIsSetting, clockTokens, readsClock } from './clock.ts';
import { requireDeterministic } from './copies.ts';
import { requireNumbered } from './counters.ts';
import { usedDefaults, type UsedDefault } from './defaults.ts';
import { requireNoFaultyShape } from './faults.ts';
import { requireSpreadableCalls } from './functions.ts';
import { narrowIt, type Planning } from './planning.ts';
import { recallTokens } from './recall.ts';
import { requireSafe } from './safety.ts';
import { planScatterQuery, type Scatter } from './scatter-query.ts';
import { spreadOfStatement } from './spread.ts';
import { unfixedClockCheck } from './unfixed-clock.ts';

const asItIs: Scatter = { tokens: [], recipe: { kind: 'concatenate' }, window: undefined };

/**
 * One unit holds every row that matters, by the router's word, so it can run anything. Several
 * units need a proof, and whatever the proof does not recognise is left to the next tier.
 */
export const plan: Planner = (statement, { units, fixClock }, context) => {
  const planning = { ...context, statement };
  const defaults = usedDefaults(planning);
  requireSafe(planning, defaults);
  requireNumbered(planning);
  const planned = units === 'one' ? asItIs : deferring(() => planScatter(planning, defaults));
  const bySetting = clockIsSetting(planning);
  const clock = fixClock && !bySetting ? clockTokens(planning, defaults) : [];
  return {
    ...planned,
    tier: units === 'one' ? 'direct' : 'scatter',
    tokens: [...clock, ...recallTokens(planning), ...planned.tokens],
    fixesClock: bySetting ? fixClock && readsClock(planning, defaults) : clock.length > 0,
    check: units === 'one' ? undefined : unfixedClockCheck(planning),
  };
};

function deferring(prove: () => Scatter): Scatter {
  try {
    return prove();
  } catch (error) {
    throw error instanceof Refusal ? Deferral.of(error) : error;
  }
}

function planScatter(planning: Planning, defaults: readonly UsedDefault[]): Scatter {
  const { ast, root, target, insert } = planning.statement;
  if (planning.fetching === 'rough') return asItIs;
  if (findAll(ast, 'explain').length > 0) {
    throw new Refusal('EXPLAIN ANALYZE of a statement on several shards', 'Leave out ANALYZE.');
  }
  if (ast.kind === 'copy' && ast.direction === 'to' && target) {
    throw new Refusal('COPY of a write on several shards', 'Use RETURNING without COPY.');
  }
  const [modifier] = findAll(ast, 'query').flatMap(({ modifiers }) => modifiers ?? []);
  if (modifier) throw new Refusal(`${modifier.toUpperCase()} on several shards`, narrowIt);
  if (root.node.kind !== 'query' && 'limit' in root.node && root.node.limit) {
    throw new Refusal(
      'a write with LIMIT on several shards or copies',
      'Select the keys first, then write by them.',
    );
  }
  if (root.node.kind === 'delete' && root.node.orderBy?.length && root.node.returning.length > 0) {
    throw new Refusal('RETURNING with ORDER BY on several shards', narrowIt);
  }
  if (target?.table.placement.kind === 'replicated') {
    requireDeterministic(planning, target, defaults);
    return { ...asItIs, recipe: { kind: 'copies' } };
  }
  const writer = planning.statement.tables.find(
    ({ written, table }) => written && table.placement.kind === 'whole',
  );
  if (writer) {
    throw new Refusal(`a write to "${writer.table.name}" that reads several shards`, narrowIt);
  }

  requireSpreadableCalls(planning);
  const spread = spreadOfStatement(planning);
  if (!spread) throw new Refusal('this statement on several data sources', narrowIt);
  if (insert) return { ...asItIs, tokens: splitRows(insert), recipe: { kind: 'interleave' } };
  requireNoFaultyShape(planning);
  if (planning.fetching === 'partial') return asItIs;
  const planned = root.select ? planScatterQuery(planning, spread) : asItIs;
  return ast.kind === 'copy' ? planExport(planning, ast, planned) : planned;
}

/** Sends each unit its own rows of VALUES. */
function splitRows({ rows }: BoundInsert): Token[] {
  const nodes = required(rows, 'the rows of a split INSERT').flatMap(({ node }) => node ?? []);
  const [first, last] = [nodes.at(0), nodes.at(-1)];
  if (!first || !last) return [];
  const render: Token['render'] = (context) =>
    (context.unit.rows?.map((row) => required(nodes[row], 'a routed row')) ?? nodes)
      .map((node) => context.text(node))
      .join(', ');
  return [{ start: first.start, stop: last.stop, render }];
}

/** Exported rows are lines of text, which can be joined end to end but not opened. */
function planExport({ dialect }: Planning, copy: Copy, planned: Scatter): Scatter {
  if (planned.recipe.kind !== 'concatenate' || planned.window) {
    throw new Refusal(
      'COPY of a query that is merged from several shards',
      'Run the query without COPY, or leave out ORDER BY, aggregates, DISTINCT and LIMIT.',
    );
  }
  if (dialect.bulk.shape(copy, 0).format === 'binary') {
    throw new Refusal('COPY TO in binary format from several shards', 'Use text or CSV.');
  }
  const headers = copy.options.filter(({ name }) => name === 'header');
  const tokens = headers.map((option): Token => {
    const off = option.syntax === 'list' ? 'HEADER false' : '';
    const render: Token['render'] = (context) =>
      context.ordinal === 0 ? context.text(option) : off;
    return { start: option.start, stop: option.stop, render };
  });
  return { ...planned, tokens };
}
