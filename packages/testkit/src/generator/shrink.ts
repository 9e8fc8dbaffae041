import type { Choices } from './dice.ts';

/** Simplifies choices for as long as they still fail. `attempt` gives those that it used, if so. */
export async function shrink(
  failing: Choices,
  attempt: (choices: Choices) => Promise<Choices | undefined>,
): Promise<Choices> {
  for (const candidate of simpler(failing)) {
    const used = await attempt(candidate);
    if (used) return shrink(used, attempt);
  }
  return failing;
}

/** The boldest changes come first. */
function* simpler(choices: Choices): Generator<Choices> {
  const { kind, rolls, parts } = choices;
  yield { kind, rolls: [], parts: [] };
  yield* descendants(choices).filter((it) => it.kind === kind);
  for (const [at, part] of parts.entries())
    for (const other of simpler(part)) yield { kind, rolls, parts: parts.with(at, other) };
  for (const [at, roll] of rolls.entries())
    if (roll > 0) yield { kind, rolls: rolls.with(at, 0), parts };
}

function descendants({ parts }: Choices): Choices[] {
  return parts.flatMap((part) => [part, ...descendants(part)]);
}
