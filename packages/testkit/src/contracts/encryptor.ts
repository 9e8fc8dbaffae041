import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import type { Plugin } from '@shardloom/spi';
import { create, type Configured } from './subject.ts';

// The testkit imports no plugin, so this is as much of the encrypt plugin's interface as it calls.
interface Encryptor {
  readonly identity: unknown;
  encrypt(text: string): unknown;
  decrypt?(stored: string): unknown;
  readonly randomised?: boolean;
  readonly size?: number;
  readonly isCertain?: unknown;
}

const legible = 'a sentence that is long enough to be no accident';
const texts = ['', 'a', 'A', 'a ', "'\\%_\n", 'é', '名前', '😀'.repeat(300), legible];

/** The cipher column of a VARCHAR(n) has room for this much. */
const room = (text: string): number => 10 * Array.from(text).length + 203;

/** Throws an `AssertionError` at the first way in which a value could be lost, missed or shown. */
export function checkEncryptor(plugin: Plugin, entry: Configured): void {
  const make = (): Encryptor => create(plugin, 'encryptor', entry) as Encryptor;
  const [one, other] = [make(), make()];
  assert(
    typeof one.identity === 'string' && one.identity === other.identity,
    'its identity must be text, and the same for the same props',
  );

  const stored = texts.map((text) => {
    const made = one.encrypt(text);
    assert(typeof made === 'string', `it gives ${inspect(made)} for ${shown(text)}, and no text`);
    assert(!made.includes(legible), 'what it stores contains the plaintext');
    assert(made.length === (one.size ?? made.length), `${shown(text)} is not stored at its size`);
    if (one.randomised) assert(one.encrypt(text) !== made, 'it is randomised, but repeats itself');
    else {
      const repeats = one.encrypt(text) === made && other.encrypt(text) === made;
      assert(repeats, `it stores ${shown(text)} in several ways, but does not say "randomised"`);
    }
    if (one.isCertain) checkUnits(one, text, made);
    else assert(/^[!-~]*$/.test(made), `${shown(text)} is not stored as ASCII with no space`);
    if (one.decrypt) {
      assert(made.length <= room(text), `${shown(text)} would not fit its cipher column`);
      assert(other.decrypt?.(made) === text, `another instance does not get ${shown(text)} back`);
    }
    return made;
  });

  if (!one.isCertain) assert(new Set(stored).size === texts.length, 'it stores two texts alike');
  assert(
    one.decrypt?.(legible) === undefined,
    'it must give undefined for what it has not written',
  );
}

/** A LIKE pattern is encrypted piece by piece. */
function checkUnits(encryptor: Encryptor, text: string, stored: string): void {
  const pieces = Array.from(text, (character) => encryptor.encrypt(character));
  assert(pieces.join('') === stored, `it is for LIKE, but takes ${shown(text)} as a whole`);
}

function shown(text: string): string {
  return inspect(text, { maxStringLength: 20 });
}
