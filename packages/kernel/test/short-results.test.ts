import { expect, test } from 'vitest';
import { notingLength, wasShort } from '../src/run/short-results.ts';

const ending = (rows) => ({ read: async () => ({ kind: 'done', rows }), close() {} });
const failing = { read: () => Promise.reject(new Error('disk full')), close() {} };

async function afterShortResult() {
  const plan = {};
  const stream = notingLength(ending(3), plan);
  await stream.read();
  stream.close();
  expect(wasShort(plan)).toBe(true);
  return plan;
}

test('a long result is paged next time', async () => {
  const plan = await afterShortResult();
  await notingLength(ending(1001), plan).read();
  expect(wasShort(plan)).toBe(false);
});

test('so is one that failed', async () => {
  const plan = await afterShortResult();
  await expect(notingLength(failing, plan).read()).rejects.toThrow('disk full');
  expect(wasShort(plan)).toBe(false);
});

test('so is one that was given up', async () => {
  const plan = await afterShortResult();
  notingLength(ending(3), plan).close();
  expect(wasShort(plan)).toBe(false);
});
