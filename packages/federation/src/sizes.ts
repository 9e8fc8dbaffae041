import { Deferral } from '@shardloom/spi';
import type { Fragment } from './fragment.ts';
import type { Survey } from './survey.ts';
import { clause } from './text.ts';

/** Each unit stops counting here at the latest, since all that matters is which fragment is the smallest. */
const countedRows = 5000;

interface Count {
  readonly rows: number;
  /** Otherwise some unit has stopped, and there are at least as many. */
  readonly whole: boolean;
}

/** Counts fragments' rows on the shards, no more often and no further than it has to. */
export class Sizes {
  private readonly counts = new Map<string, Count>();

  constructor(private readonly survey: Survey) {}

  /** Infinity stands for too many to count, or for no fewer than `toBeat`. */
  async of(fragment: Fragment, conditions: readonly string[], toBeat: number): Promise<number> {
    if (this.survey.host.looking) return countedRows;
    const limit = Math.min(toBeat, countedRows);
    const { from, chosenGroups = '' } = fragment;
    const rows = `SELECT 1 FROM ${from}${clause('WHERE', conditions, ' AND ')}${chosenGroups}`;
    let count = this.counts.get(rows);
    if (!count || (!count.whole && count.rows < limit)) {
      count = await this.count(rows, limit);
      this.counts.set(rows, count);
    }
    return count.whole ? count.rows : Infinity;
  }

  private async count(rows: string, limit: number): Promise<Count> {
    const { host, prefix } = this.survey;
    const sql = `SELECT count(*) FROM (${rows} LIMIT ${limit}) AS ${prefix}n0`;
    const counts = await host.fetch(sql, 'rough').then(
      (units) => units.map(([count]) => Number(count)),
      (error: unknown) => {
        // A join that crosses the nodes cannot be a subquery, and is likely to be large.
        if (error instanceof Deferral) return [countedRows];
        throw error;
      },
    );
    return {
      rows: counts.reduce((sum, count) => sum + count, 0),
      whole: counts.every((count) => count < limit),
    };
  }
}
