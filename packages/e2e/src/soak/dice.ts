import { createHash } from 'node:crypto';

/** Gives a whole number from 0 to just under `sides`. */
export type Dice = (sides: number) => number;

export function seededDice(seed: string): Dice {
  let throws = 0;
  return (sides) =>
    createHash('sha256').update(`${seed}/${throws++}`).digest().readUInt32BE() % sides;
}
