import { findAll } from '@shardloom/ast';
import type { Federated } from '@shardloom/spi';
import { isRepeatable, type Survey } from '../survey.ts';
import { clause } from '../text.ts';
import { isLocal, type Change, type Changing } from './change.ts';
import { among } from './identity.ts';
import { stepsByCondition } from './keyless.ts';
import { reinsertions } from './move.ts';
import { Picking, type Picked } from './pick.ts';
import { nothingFrom, shown } from './reading.ts';
import { alike, returningOf, rowsPerStep, slices, total, type Step } from './steps.ts';

const plainKeysPerStep = 50_000;

/** Selects and locks the rows of an UPDATE or DELETE, and then writes to them by their keys. */
export async function changeByRows(
  survey: Survey,
  node: Changing,
  changes: readonly Change[],
): Promise<Federated> {
  const picking = new Picking(survey, node, changes);
  if (survey.host.looking)
    return shown(picking.query([]), 'these rows are then written by their keys');
  const picked = await pickForMoves(survey, node, changes, picking);
  const steps = changes.flatMap((change, at) =>
    (change.keyless ? stepsByCondition : stepsByKey)(survey, node, change, picked[at] ?? []),
  );

  const hints = survey.host.sql.slice(0, node.start);
  const texts = steps.map(({ sql }) => hints + sql);
  const updates = changes.some(({ settings }) => settings.length > 0);
  const returns = node.kind !== 'joinedWrite' && node.returning.length > 0;
  return {
    sql: texts.pop() ?? (returns ? nothingFrom(survey, node) : 'SELECT 1 LIMIT 0'),
    storesNoReading: changes.every(
      ({ settings, keys }) => !keys[0] && settings.every(({ local }) => local),
    ),
    before: texts,
    held: true,
    report: (completions) => total(survey, updates, steps, completions),
  };
}

/**
 * A writer that visits one shard before a row arrives, and another after it has left, would miss it.
 * Where row locks do not prevent that, the table is locked, and if possible ahead of any row, for
 * which such a writer may already be waiting.
 */
async function pickForMoves(
  survey: Survey,
  node: Changing,
  changes: readonly Change[],
  picking: Picking,
): Promise<Picked[][]> {
  const { host, staging, write } = survey;
  const at = changes.findIndex(({ keys }) => keys.length > 0);
  const change = changes[at];
  const lock = change && staging.writing.lockTable?.(write(change.bound.node.name));
  if (!change || lock === undefined) return picking.read();
  const moves = (picked: readonly Picked[][]): boolean =>
    picked[at]?.some((it) => it.moves) ?? false;
  const ahead =
    !isRepeatable(survey, node) ||
    findAll(node, 'default').length > 0 ||
    findAll(node, 'locking').length > 0 ||
    moves(await picking.read(false));
  if (ahead) await host.command(lock);
  const picked = await picking.read();
  if (!ahead && moves(picked)) await host.command(lock);
  return picked;
}

function stepsByKey(
  survey: Survey,
  node: Changing,
  change: Change,
  rows: readonly Picked[],
): Step[] {
  const { write } = survey;
  const { bound, identity, settings, keys } = change;
  const returning = returningOf(survey, node);
  const where = (some: readonly Picked[]): string => {
    const known = some.map((row) => row.identity);
    return ` WHERE ${among(survey, identity, known)}`;
  };
  const { orderBy = [] } = node;
  // The order shows in what is returned, and decides whether unique keys collide on the way.
  const singly = orderBy.length > 0 && returning !== '';
  const sorts = !singly && orderBy.every((item) => isLocal(survey, item, bound));
  const tail = clause('ORDER BY', sorts ? orderBy.map(write) : []) + returning;
  const size = singly ? 1 : identity.length > 1 ? rowsPerStep : plainKeysPerStep;

  if (settings.length === 0) {
    const table = write(node.kind === 'joinedWrite' ? bound.node.name : bound.node);
    const sorted = node.kind === 'joinedWrite' ? '' : tail;
    return slices(rows, size).map((some) => ({
      sql: `DELETE FROM ${table}${where(some)}${sorted}`,
    }));
  }

  const assignments = (row: Picked): string =>
    settings
      .map((setting) => {
        const name = survey.quote(setting.column.name);
        if (keys.includes(setting)) return `${name} = ${name}`;
        return `${name} = ${setting.local ? write(setting.value) : row.valueOf(setting)}`;
      })
      .join(', ');
  const staying = alike(
    rows.filter(({ moves }) => !moves),
    assignments,
    orderBy.length > 0,
  );
  const moving = rows.filter(({ moves }) => moves);
  return [
    ...slices(moving, rowsPerStep).map((some) => ({
      sql: `DELETE FROM ${write(bound.node.name)}${where(some)}`,
      removes: some.length,
    })),
    ...staying.flatMap(([set, group]) =>
      slices(group, size).map((some) => ({
        sql: `UPDATE ${write(bound.node)} SET ${set}${where(some)}${tail}`,
      })),
    ),
    ...reinsertions(survey, change, moving, returning),
  ];
}
