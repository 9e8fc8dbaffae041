let origin = performance.timeOrigin;

/**
 * Microseconds since 1970. Whole milliseconds would not do: a row stamped by a server just now
 * would lie in this clock's future.
 */
export function microseconds(): number {
  const elapsed = performance.now();
  // The fine clock does not follow changes to the system's, so it is set again when they part.
  if (Math.abs(origin + elapsed - Date.now()) > 2) origin = Date.now() + 0.5 - elapsed;
  return Math.round((origin + elapsed) * 1000);
}
