/** One party waits for another. A party is a contender's name, or any other session's. */
export type Edge = readonly [waiter: string, holder: string];

/**
 * The fewest and youngest of `candidates` whose end leaves no cycle through any of them. Names
 * sort by age, so every proxy that sees the same edges picks the same victims.
 */
export function victimsOf(edges: readonly Edge[], candidates: readonly string[]): Set<string> {
  const holders = new Map<string, Set<string>>();
  for (const [waiter, holder] of edges)
    holders.set(waiter, (holders.get(waiter) ?? new Set<string>()).add(holder));
  const absent = new Set(candidates);
  // Each joins the older ones, unless that would close a cycle.
  for (const candidate of [...absent].sort()) {
    const reached = new Set([candidate]);
    let closes = false;
    for (const party of reached) {
      for (const holder of holders.get(party) ?? []) {
        if (holder === candidate) closes ||= party !== candidate;
        else if (!absent.has(holder)) reached.add(holder);
      }
    }
    if (!closes) absent.delete(candidate);
  }
  return absent;
}
