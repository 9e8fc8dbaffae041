import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Exchanges } from '../src/exchanges.ts';
import { message } from '../src/messages.ts';

const of = (...types) =>
  fc.tuple(fc.constantFrom(...types), fc.uint8Array()).map(([type, body]) => message(type, body));
const exchange = fc
  .tuple(fc.array(of('P', 'B', 'E', 'd', 'c')), of('Q', 'S'))
  .map(([messages, last]) => Buffer.concat([...messages, last]));

it('finds the same exchanges wherever the bytes are cut', () => {
  const finds = fc.property(fc.array(exchange), fc.array(fc.nat(40)), (sent, sizes) => {
    const exchanges = new Exchanges();
    const bytes = Buffer.concat(sent);
    let at = 0;
    const found = [...sizes, bytes.length].flatMap((size) =>
      exchanges.push(bytes.subarray(at, (at += size))),
    );
    expect(found).toEqual(sent);
    expect(exchanges.pendingBytes).toBe(0);
  });
  fc.assert(finds, { seed: 1 });
});
