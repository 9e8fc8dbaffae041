import type { Transcript } from './programs.ts';

export interface Comparison {
  readonly faults: readonly string[];
  /** What Shardloom said, by step. */
  readonly refusals: ReadonlyMap<string, string>;
}

const context = 160;

export function firstDifference(actual: string, expected: string): string {
  let at = 0;
  while (actual[at] === expected[at]) at++;
  const around = (text: string): string => text.slice(Math.max(0, at - context), at + context);
  return `saw ${around(actual)}\n  rather than ${around(expected)}`;
}

/** Every step must work on the plain database, and give the same through Shardloom or be refused. */
export function compare(actual: Transcript, expected: Transcript): Comparison {
  const faults = expected.size === 0 ? ['it took no steps'] : [];
  const refusals = new Map<string, string>();
  for (const [step, wanted] of expected) {
    const got = actual.get(step);
    const refusal = got?.failed && /Shardloom cannot run.*/.exec(got.text);
    if (wanted.failed) faults.push(`${step} fails on the plain database: ${wanted.text}`);
    else if (!got) faults.push(`${step} was not reached`);
    else if (refusal) refusals.set(step, refusal[0].trim());
    else if (got.failed) faults.push(`${step} failed: ${got.text}`);
    else if (got.text !== wanted.text)
      faults.push(`${step} ${firstDifference(got.text, wanted.text)}`);
  }
  return { faults, refusals };
}
