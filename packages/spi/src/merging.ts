import type { UserType } from './metadata.ts';
import type { Recipe, Route, RowWindow } from './plan.ts';
import type { Completion, ResultColumn, ResultStream, RowCodec } from './results.ts';

export const defaultMaxMergeBytes = 2 ** 28;

export interface MergeInput {
  /** One for each unit of `route`. */
  readonly streams: readonly ResultStream[];
  readonly route: Route;
  readonly recipe: Recipe;
  /** Only with the `merge` and `concatenate` recipes. */
  readonly window: RowWindow | undefined;
  readonly codecOf: (columns: readonly ResultColumn[]) => RowCodec;
  readonly userTypes: ReadonlyMap<number, UserType>;
  readonly summarizeInsert?: SummarizeInsert | undefined;
  /** As `KernelProps.maxMergeBytes`. */
  readonly maxBytes?: number | undefined;
}

/** `Completion.info` for a split INSERT, of whose parts those with one row may have none. */
export type SummarizeInsert = (parts: readonly Completion[]) => string | undefined;

/**
 * Streams that share a connection can only be read in turn, so a merger finishes each stream
 * before it starts the next, unless `readsSideBySide` says otherwise. It gives `done` only after
 * every stream is done or closed, and closes them all when it fails or is closed.
 */
export type Merge = (input: MergeInput) => ResultStream;

export function readsSideBySide(recipe: Recipe): boolean {
  return recipe.kind === 'merge' && !recipe.group && recipe.order.length > 0;
}

/** Adds up the numbers in several summaries, if each has one and they are worded alike. */
export function addSummaries(completions: readonly Pick<Completion, 'info'>[]): string | undefined {
  const infos = completions.map(({ info }) => info ?? '');
  if (new Set(infos.map((info) => info.replace(/\d+/g, ''))).size !== 1 || !infos[0])
    return undefined;
  const counts = infos.map((info) => info.match(/\d+/g) ?? []);
  let place = -1;
  return infos[0].replace(/\d+/g, () => {
    place++;
    return String(counts.reduce((sum, numbers) => sum + Number(numbers[place]), 0));
  });
}
