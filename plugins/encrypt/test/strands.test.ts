import type { DataMap } from '@shardloom/spi';
import { expect, test } from 'vitest';
import { strands } from '../src/distsql/index.ts';

const gcm = (props: DataMap): DataMap => ({ type: 'AES_GCM', props });
const encryptors = {
  aes: { type: 'AES', props: { 'aes-key-value': 'one' } },
  twin: { type: 'aes', props: { 'digest-algorithm-name': 'sha1', 'aes-key-value': 'one' } },
  rekeyed: { type: 'AES', props: { 'aes-key-value': 'two' } },
  sha256: { type: 'AES', props: { 'aes-key-value': 'one', 'digest-algorithm-name': 'SHA-256' } },
  md5: { type: 'MD5' },
  salted: { type: 'MD5', props: { salt: 's' } },
  gcm: gcm({ 'key-id': 'a', 'key.a': '1' }),
  rotated: { ...gcm({ 'key-id': 'b', 'key.a': '1', 'key.b': '2' }), type: 'AES-GCM' },
  swapped: gcm({ 'key-id': 'a', 'key.a': '2' }),
};

const cipher = (encryptorName: string, name = 'c_cipher'): DataMap => ({
  cipher: { name, encryptorName },
});
const helped = (role: string, encryptorName: string): DataMap => ({
  ...cipher('aes'),
  [role]: { name: 'c_help', encryptorName },
});
const ruleOf = (c: DataMap | undefined): DataMap =>
  c ? { tables: { t: { columns: { c } } }, encryptors } : {};

test.each<[string, DataMap | undefined, DataMap | undefined]>([
  ['a rule that is dropped', cipher('aes'), undefined],
  ['a new rule that encrypts in place', undefined, cipher('aes', 'C')],
  ['another cipher column', cipher('aes'), cipher('aes', 'other')],
  ['another type', cipher('aes'), cipher('gcm')],
  ['another key', cipher('aes'), cipher('rekeyed')],
  ['another digest', cipher('aes'), cipher('sha256')],
  ['a key that is retired', cipher('rotated'), cipher('gcm')],
  ['another key under one id', cipher('gcm'), cipher('swapped')],
  ['a new assisted column', cipher('aes'), helped('assistedQuery', 'md5')],
  ['a new like column', cipher('aes'), helped('likeQuery', 'md5')],
  ['an assisted column that is given up', helped('assistedQuery', 'md5'), cipher('aes')],
  ['a new salt', helped('assistedQuery', 'md5'), helped('assistedQuery', 'salted')],
])('%s recodes', (_, before, after) => {
  expect(strands(ruleOf(before), ruleOf(after))).toEqual({ recoded: ['t'] });
});

test.each<[string, DataMap | undefined, DataMap]>([
  ['a new rule with a cipher column of its own', undefined, cipher('aes')],
  ['another spelling', cipher('aes', 'c'), cipher('twin', 'C')],
  ['the newer shape', { cipherColumn: 'c_cipher', encryptorName: 'aes' }, cipher('aes')],
  ['a key that is added and made active', cipher('gcm'), cipher('rotated')],
])('%s does not', (_, before, after) => {
  expect(strands(ruleOf(before), ruleOf(after))).toEqual({ recoded: [] });
});
