/** `auto_increment_increment` and `auto_increment_offset`. */
export interface Steps {
  readonly increment: bigint;
  readonly offset: bigint;
}

const largestBatch = 65_535n;

/**
 * Numbers rows as InnoDB does. At the first row without a number it reserves one for each row of
 * the statement, and any that the rows with numbers of their own leave unused are lost. Rows that come
 * from a query are not counted ahead, so there each reservation is twice the last.
 */
export function numberRows(
  start: bigint,
  given: readonly (bigint | undefined)[],
  { increment, offset }: Steps,
  queried = false,
): { drawn: bigint[]; next: bigint } {
  const first = offset > increment ? 1n : offset;
  const atLeast = (value: bigint): bigint =>
    value <= first ? first : ((value - first + increment - 1n) / increment) * increment + first;

  const drawn: bigint[] = [];
  let next = start;
  let [cursor, reservedUpTo] = [0n, 0n];
  let unwritten = 0n;
  let batch = 1n;
  for (const own of given) {
    if (own === undefined) {
      if (cursor >= reservedUpTo) {
        if (queried)
          [unwritten, batch] = [batch, batch * 2n > largestBatch ? largestBatch : batch * 2n];
        unwritten ||= BigInt(given.length);
        cursor = atLeast(next);
        next = reservedUpTo = cursor + unwritten * increment;
      }
      drawn.push(cursor);
      cursor += increment;
    } else {
      if (own >= cursor && cursor > 0n) cursor = atLeast(own + 1n);
      if (own >= next) next = own + 1n;
    }
    if (unwritten > 0n) unwritten--;
  }
  return { drawn, next };
}
