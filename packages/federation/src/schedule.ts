import type { BoundColumn, TextRow } from '@shardloom/spi';
import { selectOf, type Fragment, type Inlet } from './fragment.ts';
import { listTests } from './key-lists.ts';
import { neighboursOf, type Neighbours } from './neighbours.ts';
import { Sizes } from './sizes.ts';
import type { Survey } from './survey.ts';
import { alwaysTrue } from './text.ts';

/** A fragment this small costs less to fetch than the others do to count. */
const handful = 50;
/** More keys than this cost more to send than they are likely to save. */
const mostKeys = 50_000;
/** The same for their length in all, which also has to fit a MySQL packet. */
const longestKeys = 2_000_000;

/**
 * Fetches the fragments, the smallest first, each narrowed to the keys of those before it. That is
 * safe at every step, since the statement will see no other rows of theirs for a key to match.
 */
export async function fetchAll(
  survey: Survey,
  fragments: readonly Fragment[],
): Promise<Map<Fragment, TextRow[]>> {
  const schedule = new Schedule(survey, fragments);
  const fetched = new Map<Fragment, TextRow[]>();
  for (let next; (next = await schedule.next());) fetched.set(next, await schedule.fetch(next));
  return fetched;
}

interface Candidate {
  readonly fragment: Fragment;
  readonly own: readonly string[];
  /** Its own conditions, and those on its neighbours. */
  readonly all: readonly string[];
}

class Schedule {
  private readonly pending: Set<Fragment>;
  private readonly keys = new Map<BoundColumn, ReadonlySet<string>>();
  private readonly sizes: Sizes;
  private shown = 0;
  private readonly shownAs = new Map<BoundColumn, number>();

  constructor(
    private readonly survey: Survey,
    private readonly all: readonly Fragment[],
  ) {
    this.sizes = new Sizes(survey);
    // The shards have their own copies, and apply those conditions by themselves.
    this.pending = new Set(
      all.filter((it) => it.stage ?? it.table?.table.placement.kind !== 'replicated'),
    );
  }

  async next(): Promise<Fragment | undefined> {
    const pending = [...this.pending];
    const feeders = pending.filter((it) => this.feeds(it));
    const sure = pending.find((it) => this.isEmpty(it)) ?? feeders.find((it) => this.isShort(it));
    if (sure) return sure;
    const [only, another] = feeders;
    if (!only) return pending.find(({ stage }) => stage);
    if (!another && only.stage) return only;

    const candidates: Candidate[] = [];
    for (const fragment of feeders.toSorted((a, b) => this.promise(b) - this.promise(a))) {
      const { tests, joined } = await this.neighbours(fragment);
      if (fragment.stage && joined.length > 0 && !this.canNarrow([fragment, ...joined]))
        return fragment;
      const own = [...fragment.where, ...this.keyTests(fragment)];
      candidates.push({ fragment, own, all: [...own, ...tests] });
    }
    // A join to its neighbours makes a count as dear as the fetch, so that is the second resort.
    const best =
      (await this.smallest(candidates, 'own')) ?? (await this.smallest(candidates, 'all'));
    const narrowest = candidates
      .filter(({ fragment }) => fragment.stage)
      .sort((a, b) => b.all.length - a.all.length);
    return best ?? narrowest[0]?.fragment ?? pending.find(({ stage }) => stage);
  }

  private async smallest(
    candidates: readonly Candidate[],
    under: 'own' | 'all',
  ): Promise<Fragment | undefined> {
    let [best, least]: [Fragment | undefined, number] = [undefined, Infinity];
    for (const { fragment, [under]: conditions } of candidates) {
      const size = await this.sizes.of(fragment, conditions, least);
      if (size < least) [best, least] = [fragment, size];
      if (least <= handful) break;
    }
    return best;
  }

  /** The more conditions, the likelier it is to be small. */
  private promise({ where, inlets, chosenGroups }: Fragment): number {
    return (
      where.length +
      inlets.filter(({ source }) => this.hasKeys(source)).length +
      (chosenGroups ? 1 : 0)
    );
  }

  /** Whether any of them would gain from the keys of a fragment that is not among them. */
  private canNarrow(fragments: readonly Fragment[]): boolean {
    const sources = new Set(fragments.flatMap(({ inlets }) => inlets.map(({ source }) => source)));
    return [...this.pending].some(
      (other) =>
        !fragments.includes(other) && other.columns.some(({ base }) => base && sources.has(base)),
    );
  }

  async fetch(fragment: Fragment): Promise<TextRow[]> {
    const { host, prefix } = this.survey;
    const sql = this.isEmpty(fragment)
      ? undefined
      : selectOf(
          fragment,
          [...this.keyTests(fragment), ...(await this.neighbours(fragment)).tests],
          prefix,
        );
    this.pending.delete(fragment);
    if (host.looking && sql !== undefined) {
      await host.show(sql);
      this.shown++;
      for (const { base } of fragment.columns) if (base) this.shownAs.set(base, this.shown);
      return [];
    }
    const rows = sql === undefined ? [] : await host.fetch(sql, 'partial');
    for (const [at, { base }] of fragment.columns.entries()) {
      const wanted = [...this.pending].some(({ inlets }) =>
        inlets.some(({ source }) => source === base),
      );
      if (!base || !wanted) continue;
      const keys = new Set(rows.flatMap((row) => row[at] ?? []));
      const length = [...keys].reduce((sum, key) => sum + key.length, 0);
      if (keys.size <= mostKeys && length <= longestKeys) this.keys.set(base, keys);
    }
    return rows;
  }

  /** Whether its keys could narrow a fragment that is still to be staged, even by way of another. */
  private feeds(fragment: Fragment): boolean {
    const reached = new Set([fragment]);
    for (const { columns } of reached) {
      for (const other of this.pending) {
        const fed = other.inlets.some(({ source }) => columns.some(({ base }) => base === source));
        if (fed && other !== fragment && other.stage) return true;
        if (fed) reached.add(other);
      }
    }
    return false;
  }

  private isShort({ few, table, inlets }: Fragment): boolean {
    const pinpoints = ({ unique, source }: Inlet): boolean =>
      unique && (this.keys.get(source)?.size ?? Infinity) <= handful;
    return few || (table !== undefined && inlets.some(pinpoints));
  }

  private isEmpty({ inlets }: Fragment): boolean {
    return inlets.some(({ source }) => this.keys.get(source)?.size === 0);
  }

  private neighbours(fragment: Fragment): Promise<Neighbours> {
    const unknown = this.all.filter(
      (it) => !it.columns.some(({ base }) => base && this.hasKeys(base)),
    );
    return neighboursOf(this.survey, fragment, unknown, (it) => this.keyTests(it));
  }

  private hasKeys(column: BoundColumn): boolean {
    return this.shownAs.has(column) || this.keys.has(column);
  }

  private keyTests({ inlets }: Fragment): string[] {
    const known = inlets.filter(({ source }) => this.hasKeys(source));
    const tests = this.survey.host.looking
      ? known.map(({ sql, source }) => {
          const note = `${sql} IN the keys of fragment ${this.shownAs.get(source) ?? ''}`;
          return `${alwaysTrue} /* ${note.replace(/[*/]/g, '?')} */`;
        })
      : listTests(
          known.map((inlet) => ({ inlet, cells: [...(this.keys.get(inlet.source) ?? [])] })),
        );
    return [...new Set(tests)];
  }
}
