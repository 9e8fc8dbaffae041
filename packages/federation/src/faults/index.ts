import type { ServerFault } from '@shardloom/spi';
import type { Survey } from '../survey.ts';
import type { Edit } from '../text.ts';
import { guardDistinctAggregates, shieldComparedAggregates, unsettleCounts } from './aggregates.ts';
import { unsettleSingleRows } from './constant-tables.ts';
import { encloseDistinctGroups } from './distinct.ts';
import {
  guardRollups,
  requireNoDistinctWindows,
  requireNoHavingWithWindows,
  requireNoMixedRollups,
} from './groups.ts';
import { avoidRepeatedHashJoins, delayLimits, listJoinedColumns } from './joins.ts';
import { guardMatches } from './matches.ts';
import { keepUnmerged, keepValuesComputed } from './merging.ts';
import { guardNullSafe } from './null-safe.ts';
import { allowNulls, encloseLimitedSets, encloseSortedUnion } from './operands.ts';
import {
  requireNoOuterItemInHaving,
  requireSteadyTables,
  shieldRepeatedItems,
  sortByPosition,
} from './outer-columns.ts';
import { hideRanges, keepBoundsApart } from './ranges.ts';

interface Remedy {
  /** Throws a `Refusal` for a shape that nothing mends. */
  readonly refuse?: (survey: Survey) => void;
  /** Says the same in other words. The statement is then planned afresh, and must not match again. */
  readonly rephrase?: (survey: Survey) => Edit[];
  /** Adds what would have got in the way of pushdown, beside the `edits` that stage the rows. */
  readonly guard?: (survey: Survey, edits: readonly Edit[]) => Edit[];
}

const remedies: Readonly<Record<ServerFault, Remedy>> = {
  'false matches': { guard: guardMatches },
  'confused equalities': { guard: guardNullSafe },
  'scanned ranges': { guard: hideRanges },
  'equal bounds': { guard: keepBoundsApart },
  'late having': { rephrase: encloseDistinctGroups },
  'stale hash joins': { guard: avoidRepeatedHashJoins },
  'stale derived tables': { refuse: requireSteadyTables },
  'lost totals': { guard: guardRollups },
  'mixed totals': { guard: requireNoMixedRollups },
  'distinct windows': { refuse: requireNoDistinctWindows },
  'sorted operands': { rephrase: encloseSortedUnion },
  'lost nulls': { rephrase: allowNulls },
  'having with windows': { refuse: requireNoHavingWithWindows },
  'lost aliases': { rephrase: sortByPosition },
  'repeated outer items': { rephrase: shieldRepeatedItems },
  'early limits': { rephrase: delayLimits },
  'stale aggregates': { guard: guardDistinctAggregates },
  'nulled constants': { rephrase: unsettleSingleRows },
  'constant counts': { guard: unsettleCounts },
  'compared aggregates': { rephrase: shieldComparedAggregates },
  'starred joins': { rephrase: listJoinedColumns },
  'limited operands': { rephrase: encloseLimitedSets },
  'merged tables': { guard: keepUnmerged },
  'merged values': { guard: keepValuesComputed },
  'outer items in having': { refuse: requireNoOuterItemInHaving },
};

function remediesFor({ dialect, server }: Survey): Remedy[] {
  return (dialect.faults?.(server) ?? []).map((fault) => remedies[fault]);
}

/** The edits of the first remedy that has any, so that no two overlap. */
export function rephraseFaults(survey: Survey): Edit[] {
  for (const { refuse, rephrase } of remediesFor(survey)) {
    refuse?.(survey);
    const edits = rephrase?.(survey) ?? [];
    if (edits.length > 0) return edits;
  }
  return [];
}

export function guardFaults(survey: Survey, edits: readonly Edit[]): Edit[] {
  return remediesFor(survey).flatMap(({ guard }) => guard?.(survey, edits) ?? []);
}
