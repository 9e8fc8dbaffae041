import type { TypeName } from '@shardloom/ast';

// Format version 1: the cipher column of a VARCHAR(n) is a VARCHAR(10n + 203). That holds any
// built-in ciphertext of n characters, and since nobody picks such a length by hand it also records n.

const perCharacter = 10;
const overhead = 203;

export function declaredLength({ modifiers: [size] }: TypeName): number | undefined {
  return size?.kind === 'literal' ? Number(size.value) : undefined;
}

export function storedLength(logical: number): number {
  return perCharacter * logical + overhead;
}

/** Unset for a column that was made elsewhere, which takes whatever fits once it is encrypted. */
export function logicalLength(stored: number): number | undefined {
  const logical = (stored - overhead) / perCharacter;
  return Number.isInteger(logical) && logical > 0 ? logical : undefined;
}
