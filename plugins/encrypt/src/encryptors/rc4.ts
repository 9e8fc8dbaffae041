import { asText, fromBase64 } from './bytes.ts';
import { identityOf, type EncryptorType } from './encryptor.ts';
import { readKey } from './keys.ts';

/** Broken as a cipher, and so gone from OpenSSL, but older releases of ShardingSphere wrote it. */
export const rc4: EncryptorType = {
  props: ['rc4-key-value', 'rc4-key-file'],
  create(props, mistake, folder) {
    const key = Buffer.from(readKey(props, mistake, folder, 'rc4-key-value', 'rc4-key-file'));
    if (key.length < 5 || key.length > 255) throw mistake([], 'expected a key of 5 to 255 bytes');
    const start = Buffer.from(Array.from({ length: 256 }, (_, index) => index));
    for (let i = 0, j = 0; i < 256; i++) {
      j = (j + start.readUInt8(i) + key.readUInt8(i % key.length)) & 0xff;
      swap(start, i, j);
    }

    function crypt(bytes: Buffer): Buffer {
      const state = Buffer.from(start);
      let [i, j] = [0, 0];
      const mixed = bytes.map((byte) => {
        i = (i + 1) & 0xff;
        j = (j + state.readUInt8(i)) & 0xff;
        swap(state, i, j);
        return byte ^ state.readUInt8((state.readUInt8(i) + state.readUInt8(j)) & 0xff);
      });
      return Buffer.from(mixed);
    }

    return {
      identity: identityOf('RC4', key),
      brief: true,
      encrypt: (text) => crypt(Buffer.from(text)).toString('base64'),
      decrypt(stored) {
        const bytes = fromBase64(stored);
        return bytes && asText(crypt(bytes));
      },
    };
  },
};

function swap(state: Buffer, i: number, j: number): void {
  [state[i], state[j]] = [state.readUInt8(j), state.readUInt8(i)];
}
