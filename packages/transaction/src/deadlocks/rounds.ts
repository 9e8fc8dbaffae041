const roundMs = 300;
const leastPauseMs = 150;

/**
 * InnoDB refreshes its list of waits only when nobody has read it for 100 ms. Detectors that each
 * kept their own beat could leave no such pause between them, so all follow the clock.
 */
export function untilNextRound(now: number): number {
  const rest = roundMs - (now % roundMs);
  return rest < leastPauseMs ? rest + roundMs : rest;
}
