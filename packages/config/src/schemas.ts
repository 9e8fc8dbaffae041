import { z } from 'zod';

export const name = z.string().min(1, 'must not be empty');

/** Lets keys through a strict object, for others to read or for `Section.ignore` to warn of. */
export function anyValues<Key extends string>(
  keys: readonly Key[],
): Record<Key, z.ZodOptional<z.ZodUnknown>> {
  const entries = keys.map((key) => [key, z.unknown().optional()]);
  return Object.fromEntries(entries) as Record<Key, z.ZodOptional<z.ZodUnknown>>;
}
