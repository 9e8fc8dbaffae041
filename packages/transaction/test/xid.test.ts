import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { identityOf, newGlobal, readXid, xidOf } from '../src/xid.ts';

const seed = process.env.SHARDLOOM_SEED ?? '1';
const draw = (label) => createHash('sha256').update(`${seed} ${label}`).digest();

function seatOf(label) {
  const bytes = draw(label);
  // Sessions of every length, up to the largest that a server gives.
  const session = [0, 2 ** 32 - 1][bytes[4] % 16] ?? bytes.readUInt32BE() >>> (bytes[5] % 32);
  return { identity: identityOf(bytes.toString('latin1'), label), session };
}

const cases = Array.from({ length: 500 }, (_, n) => {
  const [decider, owner] = [seatOf(`decider ${n}`), seatOf(`owner ${n}`)];
  return { decider, owner, xid: xidOf(newGlobal(decider), owner) };
});

test('an id gives back its seats, and fits every server', () => {
  for (const { xid, ...seats } of cases) {
    expect(readXid(xid)).toEqual(seats);
    // MySQL takes 64 bytes for each part, and PostgreSQL's are joined by a dot.
    expect(xid.global).toMatch(/^\w{1,64}$/);
    expect(xid.branch).toMatch(/^\w{1,64}$/);
  }
});

test('one session never gets the same id twice', () => {
  expect(new Set(cases.map(() => newGlobal(cases[0].decider))).size).toBe(cases.length);
});

test("an id with a stray character anywhere is another program's", () => {
  for (const [n, { xid }] of cases.entries()) {
    const [side, place, which] = draw(`damage ${n}`);
    const part = side % 2 ? 'global' : 'branch';
    const at = place % (xid[part].length + 1);
    const damaged = xid[part].slice(0, at) + "gA_.' \n-"[which % 8] + xid[part].slice(at);
    expect(readXid({ ...xid, [part]: damaged }), damaged).toBeUndefined();
  }
});

test('version 1 stays readable, and no other is taken for it', () => {
  const global = 'shardloom1_0123456789ab_000102030405060708090a0b_77';
  const branch = 'ba9876543210_5';
  expect(readXid({ global, branch })).toEqual({
    decider: { identity: '0123456789ab', session: 77 },
    owner: { identity: 'ba9876543210', session: 5 },
  });
  expect(readXid({ global: global.replace('1', '2'), branch })).toBeUndefined();
  expect(identityOf('ab', 'c')).toBe('825825018f58');
  expect(identityOf('a', 'bc')).not.toBe(identityOf('ab', 'c'));
});
