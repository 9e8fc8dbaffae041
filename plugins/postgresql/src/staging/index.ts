import type { Statement } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Settings, StagingDialect, TimeLimit } from '@shardloom/spi';
import { noSettings, Refusal } from '@shardloom/spi';
import { writing } from '../dialect/writing.ts';
import { columnCarrier, computedCarrier } from './carriers.ts';
import { rowsForAnyPlan, stagedTable } from './table.ts';

const rowsForAnyMemory = 20_000;

/**
 * Staged rows have no statistics, so the planner would loop over them where it should hash, and
 * then spend more on compiling its expressions than on the rows.
 */
function forManyRows(rows: number, ast: Statement): Settings {
  // NOT IN scans its list for each row, unless it expects a hash of it to fit.
  const memory = rows > rowsForAnyMemory ? [['work_mem', `${Math.ceil(rows / 4)}kB`] as const] : [];
  // A merge starts again for each outer row. Elsewhere it serves the few types that have no hash.
  const merges = joinsInSubquery(ast) ? [['enable_mergejoin', 'off'] as const] : [];
  return new Map([['enable_nestloop', 'off'], ['jit', 'off'], ...memory, ...merges]);
}

export const staging: StagingDialect = (settings, server, ast) => ({
  carrier: columnCarrier,
  computed: computedCarrier,
  table(columns, rows, lookup) {
    if (settings.get('array_nulls') !== 'off') return stagedTable(columns, rows, lookup);
    throw new Refusal('a query across shards with array_nulls set to off', 'Set it to on.');
  },
  count: (partial) => `CAST(coalesce(pg_catalog.sum(${partial}), 0) AS int8)`,
  fetchSettings: exactText(settings, server),
  settings: (rows) =>
    rows > rowsForAnyPlan && !readsSettings(ast) ? forManyRows(rows, ast) : noSettings,
  timeLimit: () => timeLimit(settings),
  writing,
  listsDependents: true,
  // A cast would make a row of NULLs out of the missing row of an outer join.
  wholeRow: (row, table) =>
    `CASE WHEN ${row} IS DISTINCT FROM NULL THEN CAST(${row} AS ${table}) END`,

  dress(actual, described) {
    if (actual.type === described.type) return { ...described, format: actual.format };
    throw new Refusal(
      `a query across shards whose column "${described.name}" would change its type`,
      'Cast it, or list its fields.',
    );
  },
});

/** Other styles name a time zone ambiguously, and fewer digits round a float. */
function exactText(settings: Settings, server: Settings): Settings | undefined {
  const changes = new Map<string, string>();
  const style = settings.get('datestyle') ?? server.get('datestyle') ?? 'ISO';
  if (!style.startsWith('ISO')) changes.set('datestyle', style.replace(/^\w+/, 'ISO'));
  if (Number(settings.get('extra_float_digits') ?? server.get('extra_float_digits') ?? 1) < 1)
    changes.set('extra_float_digits', '1');
  return changes.size > 0 ? changes : undefined;
}

function joinsInSubquery(ast: Statement): boolean {
  return findAll(ast, 'subquery')
    .flatMap((it) => findAll(it, 'select'))
    .some(({ from }) => from.length > 1 || from[0]?.kind === 'join');
}

function readsSettings(ast: Statement): boolean {
  return findAll(ast, 'call').some(({ name }) => name.name.name === 'current_setting');
}

const unitsInMs: Readonly<Record<string, number>> = { s: 1e3, min: 6e4, h: 36e5, d: 864e5 };

function timeLimit(settings: Settings): TimeLimit | undefined {
  const [, count, unit = ''] = /^(\d+)(\w*)$/.exec(settings.get('statement_timeout') ?? '') ?? [];
  const ms = Number(count) * (unitsInMs[unit] ?? 1);
  const error = { code: '57014', message: 'canceling statement due to statement timeout' };
  return ms > 0 ? { ms, error } : undefined;
}
