import { createHash } from 'node:crypto';

/** The choices that made something, in the shape of what they made. One that is absent is 0. */
export interface Choices {
  readonly kind: string;
  readonly rolls: number[];
  readonly parts: Choices[];
}

/** A weight, and what to make. List the simplest first, since shrinking leads there. */
export type Option<T> = readonly [weight: number | false, make: () => T];

/** Makes choices and records them, so that simpler ones can be played again. */
export class Dice {
  readonly made: Choices = { kind: '', rolls: [], parts: [] };
  private current = this.made;

  private constructor(
    private readonly random: (() => number) | undefined,
    private script: Choices | undefined,
  ) {}

  static seeded(seed: string): Dice {
    let [pool, at] = [createHash('sha512').update(seed).digest(), 0];
    return new Dice(() => {
      if (at === pool.length) [pool, at] = [createHash('sha512').update(pool).digest(), 0];
      return pool.readUInt32BE((at += 4) - 4);
    }, undefined);
  }

  static replaying(script: Choices): Dice {
    return new Dice(undefined, script);
  }

  /** A whole number from 0 to just under `sides`. */
  roll(sides: number): number {
    const { rolls } = this.current;
    const value = (this.random?.() ?? this.script?.rolls[rolls.length] ?? 0) % sides;
    rolls.push(value);
    return value;
  }

  chance(percent: number): boolean {
    return this.roll(100) >= 100 - percent;
  }

  pick<T>(items: readonly T[]): T {
    const item = items[this.roll(items.length)];
    if (item === undefined) throw new Error('There is nothing to pick from.');
    return item;
  }

  /** Keeps some choices together, so that they can be dropped without disturbing the others. */
  part<T>(kind: string, make: () => T): T {
    const { current, script } = this;
    const alike = (parts: readonly Choices[]): Choices[] => parts.filter((it) => it.kind === kind);
    this.script = script && alike(script.parts)[alike(current.parts).length];
    this.current = { kind, rolls: [], parts: [] };
    current.parts.push(this.current);
    const made = make();
    [this.current, this.script] = [current, script];
    return made;
  }

  maybe<T>(kind: string, percent: number, make: () => T): T | undefined {
    return this.part(kind, () => (this.chance(percent) ? make() : undefined));
  }

  /** Up to `most` of something, each with that chance. */
  some<T>(kind: string, most: number, percent: number, make: () => T): T[] {
    const made = Array.from({ length: most }, () => this.maybe(kind, percent, make));
    return made.filter((it) => it !== undefined);
  }

  oneOf<T>(kind: string, ...options: readonly Option<T>[]): T {
    return this.part(kind, () =>
      this.pick(options.flatMap(([weight, make]) => Array<() => T>(weight || 0).fill(make)))(),
    );
  }
}
