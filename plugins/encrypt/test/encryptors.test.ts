import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { builtInEncryptors } from '../src/encryptors/index.ts';
import { storedLength } from '../src/lengths.ts';
import { digestPattern, matches, patternEscape, readPattern } from '../src/patterns.ts';

const mistake = (path, problem) => new Error(`${path.join('.')}: ${problem}`);
const make = (type, props = {}, folder = '.') =>
  builtInEncryptors.find((each) => each.type === type).service.create(props, mistake, folder);

const key = (byte) => Buffer.alloc(32, byte).toString('base64');
const gcm = (id, more = {}) => make('AES_GCM', { 'key-id': id, 'key.a': key(1), ...more });
const anyText = fc.string({ unit: 'binary', maxLength: 60 });
const seeded = { seed: 7, numRuns: 300 };

test.each([
  ['AES', { 'aes-key-value': 'test' }, 'test', 'dSpPiyENQGDUXMKFMJPGWA=='],
  ['AES', { 'aes-key-value': '123456abc' }, '13012345678', 'qEmE7xRzW0d7EotlOAt6ww=='],
  ['AES', { 'aes-key-value': '123456abc' }, '熊高祥', 'gyVPLyhIzDIZaWDwTl3n4g=='],
  ['AES', { 'aes-key-value': '123456abc' }, '', 'CrZkuFZyp9Dz8RCciozH6A=='],
  [
    'AES',
    { 'aes-key-value': 'test', 'digest-algorithm-name': 'SHA-256' },
    'test',
    'Q4vUHtpvXDkcUmdj5Awgnw==',
  ],
  ['MD5', {}, 'test', '098f6bcd4621d373cade4e832627b4f6'],
  ['MD5', { salt: '202cb962ac5907' }, 'test', '0c243d2934937738f36514035d95344a'],
  ['RC4', { 'rc4-key-value': 'test-sharding' }, 'test', '4Tn7lQ=='],
  ['CHAR_DIGEST_LIKE', {}, '1234567890', '0145458981'],
  ['CHAR_DIGEST_LIKE', {}, '_1234__5678__', '_0145__4589__'],
  ['CHAR_DIGEST_LIKE', {}, 'ABCDEF', '@ADEDE'],
  ['CHAR_DIGEST_LIKE', { dict: '한국어시험', start: '44032' }, '한국', '각가'],
  // RFC 4231, case 1.
  [
    'HMAC',
    { key: '\x0b'.repeat(20) },
    'Hi There',
    'b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7',
  ],
])('%s %j stores %j as %j', (type, props, plain, stored) => {
  const { encrypt, decrypt } = make(type, props);
  expect(encrypt(plain)).toBe(stored);
  if (/AES|RC4/.test(type)) expect(decrypt(` ${stored}\n`)).toBe(plain);
});

test.each([
  ['AES', make('AES', { 'aes-key-value': 'k' })],
  ['RC4', make('RC4', { 'rc4-key-value': 'abcde' })],
  ['AES_GCM', gcm('i'.repeat(32), { [`key.${'i'.repeat(32)}`]: key(3) })],
])('%s gives any text back, in the room that DDL leaves it', (_, { encrypt, decrypt }) => {
  fc.assert(
    fc.property(anyText, (text) => {
      const stored = encrypt(text);
      expect(decrypt(stored)).toBe(text);
      expect(stored.length).toBeLessThanOrEqual(storedLength(Array.from(text).length));
    }),
    seeded,
  );
});

test('AES rejects another key and damaged text, and goes on working', () => {
  const { decrypt } = make('AES', { 'aes-key-value': 'test' });
  for (const stored of [
    'qEmE7xRzW0d7EotlOAt6ww==',
    'dSpPiyENQGDUXMKF',
    'dSpPiyENQ!GDUXMKFMJPGWA==',
    'test',
    '',
  ])
    expect(decrypt(stored), stored).toBeUndefined();
  expect(decrypt('dSpPiyENQGDUXMKFMJPGWA==')).toBe('test');
});

describe('AES_GCM', () => {
  test('reads format version 1', () => {
    expect(gcm('a').decrypt('v1:a:CQkJCQkJCQkJCQkJt3tIvKtUJq4RNy/O/YE9amV6k2DX0pVhbpiy')).toBe(
      'stored once',
    );
  });

  test('writes with the current key, never twice alike, and reads with any', () => {
    const [old, rotated] = [gcm('a'), gcm('b', { 'key.b': key(2) })];
    expect(old.encrypt('x')).not.toBe(old.encrypt('x'));
    expect(rotated.decrypt(old.encrypt('x'))).toBe('x');
    expect(rotated.encrypt('x')).toMatch(/^v1:b:/);
    expect(old.decrypt(rotated.encrypt('x'))).toBeUndefined();
  });

  test('notices a change to any character', () => {
    const { encrypt, decrypt } = gcm('a', { 'key.A': key(1) });
    const stored = encrypt('some text');
    for (let at = 0; at < stored.length; at++) {
      const changed = stored.slice(0, at) + (stored[at] === 'A' ? 'B' : 'A') + stored.slice(at + 1);
      expect(decrypt(changed), changed).toBeUndefined();
    }
  });
});

describe('a key file', () => {
  const folder = mkdtempSync(join(tmpdir(), 'shardloom-keys-'));
  function fromFile(bytes) {
    writeFileSync(join(folder, 'key'), bytes);
    return make('AES', { 'aes-key-file': 'key' }, folder);
  }

  test.each(['test', 'test\n', '\ufefftest\r\n'])('may be saved as %j', (text) => {
    expect(fromFile(text).encrypt('test')).toBe('dSpPiyENQGDUXMKFMJPGWA==');
  });

  test.each([
    ['\n', /empty/],
    ['one\ntwo', /one line/],
    [Buffer.from('\ufefftest', 'utf16le'), /UTF-8/],
  ])('is refused as %j', (bytes, reason) => {
    expect(() => fromFile(bytes)).toThrow(reason);
  });
});

test('a pattern matches as a regular expression would, and its digest misses no match', () => {
  const digest = make('CHAR_DIGEST_LIKE');
  const word = fc.string({ unit: fc.constantFrom(...'ab%_! [\x01中😀'), maxLength: 6 });
  fc.assert(
    fc.property(word, word, (text, value) => {
      const pattern = readPattern(text, '\\');
      const source = Array.from(text, (each) => ({ '%': '.*', _: '.', '[': '\\[' })[each] ?? each);
      const expected = new RegExp(`^${source.join('')}$`, 'su').test(value);
      expect(matches(pattern, value)).toBe(expected);
      const wider = readPattern(digestPattern(pattern, digest), patternEscape);
      if (expected) expect(matches(wider, digest.encrypt(value))).toBe(true);
    }),
    { ...seeded, numRuns: 5000 },
  );
});
