import type { Node } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { StatementText } from '@shardloom/spi';

/** The literals that a plan depends on, by slot: it serves only statements that have the same. */
export type Guards = ReadonlyMap<number, string>;

export function slotText({ sql, fingerprint: { slots } }: StatementText, slot: number): string {
  return sql.slice(slots[slot * 2], slots[slot * 2 + 1]);
}

/**
 * Watches a tree, so that a stage cannot read a literal's value without the plan being tied to it.
 * The guards grow for as long as the tree is read.
 */
export function watchLiterals(ast: Node, text: StatementText): Guards {
  const guards = new Map<number, string>();
  const literalAt = new Map(findAll(ast, 'literal').map((literal) => [literal.start, literal]));
  const { slots } = text.fingerprint;
  for (let slot = 0; slot * 2 < slots.length; slot++) {
    const guard = (): unknown => guards.set(slot, slotText(text, slot));
    const literal = literalAt.get(slots[slot * 2] ?? -1);
    if (literal) {
      const { value } = literal;
      const get = (): string => {
        guard();
        return value;
      };
      Object.defineProperty(literal, 'value', { get });
    } else {
      // It has no node, so the parser has read it: an option's value, say.
      guard();
    }
  }
  return guards;
}

export function passes(guards: Guards, text: StatementText): boolean {
  if (guards.size === 0) return true;
  for (const [slot, expected] of guards) if (slotText(text, slot) !== expected) return false;
  return true;
}

/** Longer statements are mostly bulk VALUES and IN lists, each of a shape that never comes again. */
export function isCacheable({ sql, fingerprint }: StatementText): boolean {
  return sql.length <= 16_384 && fingerprint.slots.length <= 2 * 256;
}
