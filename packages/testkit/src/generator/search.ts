import type { CompareOptions, Verdict } from '../oracle.ts';
import { Dice, type Choices } from './dice.ts';
import { generateQuery, type GeneratedQuery } from './queries.ts';
import type { Flavour } from './schema.ts';
import { shrink } from './shrink.ts';

/** `fatal` is for a query that crashes a plain database, which so has no answer to compare with. */
type Outcome = Verdict | { readonly kind: 'fatal' };

export type Compare = (
  sql: string,
  params: GeneratedQuery['params'],
  options: CompareOptions,
) => Promise<Outcome>;

export interface Search {
  readonly flavour: Flavour;
  readonly seed: number;
  readonly count: number;
  /** An oracle's `compare`, over databases that hold `generatedFixture`. */
  readonly compare: Compare;
  /** The same with other plain databases, for a server that has faults of its own. */
  readonly appeals?: readonly Compare[];
}

export interface Finding extends GeneratedQuery {
  /**
   * - `invalid`: both sides reject it, with the same error
   * - `disputed`: plain databases disagree, and the subject has the answer of one in `appeals`
   * - `fatal`: it crashes a plain database
   */
  readonly kind: 'right' | 'invalid' | 'fatal' | 'disputed' | 'refused' | 'wrong';
  readonly explanation?: string;
  /** Gives the simplest query that it finds with the same kind of fault. */
  shrunk(): Promise<Finding>;
}

/** Judges generated queries, which are the same for the same seed and flavour. */
export async function* searchQueries(search: Search): AsyncGenerator<Finding> {
  for (let at = 0; at < search.count; at++) {
    const dice = Dice.seeded(`query ${search.seed} ${at}`);
    yield await judge(search, generateQuery(dice, search.flavour), dice.made);
  }
}

async function judge(search: Search, query: GeneratedQuery, choices: Choices): Promise<Finding> {
  const { sql, params } = query;
  const verdict = await search.compare(sql, params, { anyPlan: true }).catch((cause: unknown) => {
    throw new Error(`a connection was lost at or before: ${query.sql}`, { cause });
  });
  const outcome = outcomeOf(verdict);
  // Rows are compared only once the columns have matched, and another server has types of its own.
  const rowsOnly = /^(rows|order)/.test(outcome.explanation ?? '');
  let overturned = false;
  for (const appeal of outcome.kind === 'wrong' ? (search.appeals ?? []) : []) {
    const careful = generateQuery(Dice.replaying(choices), search.flavour, true).sql;
    for (const reworded of new Set([sql, careful]))
      overturned ||=
        (await appeal(sql, params, { anyPlan: true, rowsOnly, reworded })).kind === 'same';
  }
  const finding: Finding = {
    ...query,
    ...outcome,
    kind: overturned ? 'disputed' : outcome.kind,
    shrunk: () => shrunk(search, finding, choices),
  };
  return finding;
}

function outcomeOf(verdict: Outcome): Pick<Finding, 'kind' | 'explanation'> {
  if (verdict.kind === 'fatal') return verdict;
  if (verdict.kind === 'same') return { kind: verdict.failed ? 'invalid' : 'right' };
  return verdict.kind === 'refused'
    ? { kind: 'refused', explanation: verdict.message }
    : { kind: 'wrong', explanation: verdict.explanation };
}

async function shrunk(search: Search, first: Finding, choices: Choices): Promise<Finding> {
  const symptom = ({ kind, explanation }: Finding): string =>
    `${kind} ${explanation?.split(/[:,]/)[0] ?? ''}`;
  const tried = new Set<string>();
  let best = first;
  await shrink(choices, async (candidate) => {
    const dice = Dice.replaying(candidate);
    const query = generateQuery(dice, search.flavour);
    const key = JSON.stringify(query);
    const size = ({ sql, params }: GeneratedQuery): number => sql.length + (params ? 20 : 0);
    if (size(query) >= size(best) || tried.has(key)) return undefined;
    tried.add(key);
    const finding = await judge(search, query, dice.made);
    if (symptom(finding) !== symptom(first)) return undefined;
    best = finding;
    return dice.made;
  });
  return best;
}
