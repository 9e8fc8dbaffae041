import { createHash, createHmac } from 'node:crypto';
import { identityOf, type EncryptorType } from './encryptor.ts';
import { readKey } from './keys.ts';

const leastKeyLength = 16;

export const md5: EncryptorType = {
  props: ['salt'],
  create: ({ salt = '' }) => ({
    identity: identityOf('MD5', salt),
    size: 32,
    encrypt: (text) => createHash('md5').update(text).update(salt).digest('hex'),
  }),
};

/** HMAC-SHA-256 of the text under the key's own text, both in UTF-8, in hexadecimal. */
export const hmac: EncryptorType = {
  props: ['key', 'key-file'],
  create(props, mistake, folder) {
    const key = readKey(props, mistake, folder, 'key', 'key-file');
    if (key.length < leastKeyLength)
      throw mistake([], `expected a key of at least ${leastKeyLength} characters`);
    return {
      identity: identityOf('HMAC', key),
      size: 64,
      encrypt: (text) => createHmac('sha256', key).update(text).digest('hex'),
    };
  },
};
