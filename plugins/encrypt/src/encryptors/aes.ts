import { createCipheriv, createDecipheriv, createHash } from 'node:crypto';
import { propReader } from '@shardloom/spi';
import { asText, fromBase64 } from './bytes.ts';
import { identityOf, type EncryptorType } from './encryptor.ts';
import { readKey } from './keys.ts';

const block = 16;
const digests = ['MD5', 'SHA-1', 'SHA-224', 'SHA-256', 'SHA-384', 'SHA-512'];

/** ShardingSphere's: AES-128 in ECB mode under the start of the key's digest, in Base64. */
export const aes: EncryptorType = {
  props: ['aes-key-value', 'aes-key-file', 'digest-algorithm-name'],
  create(props, mistake, folder) {
    const named = propReader(props, mistake).text('digest-algorithm-name', 'SHA-1');
    const digest = named.replace('-', '').toUpperCase();
    if (!digests.some((each) => each.replace('-', '') === digest))
      throw mistake(['digest-algorithm-name'], `expected one of ${digests.join(', ')}`);
    const secret = readKey(props, mistake, folder, 'aes-key-value', 'aes-key-file');
    const key = createHash(digest).update(secret).digest().subarray(0, block);
    // ECB keeps no state between blocks, so with the padding done here one object serves all values.
    const cipher = createCipheriv('aes-128-ecb', key, null).setAutoPadding(false);
    const decipher = createDecipheriv('aes-128-ecb', key, null).setAutoPadding(false);

    return {
      identity: identityOf('AES', key),
      encrypt(text) {
        const size = Buffer.byteLength(text);
        const padding = block - (size % block);
        const padded = Buffer.alloc(size + padding, padding);
        padded.write(text);
        return cipher.update(padded).toString('base64');
      },
      decrypt(stored) {
        const bytes = fromBase64(stored);
        if (!bytes?.length || bytes.length % block !== 0) return undefined;
        const padded = decipher.update(bytes);
        const padding = padded.readUInt8(padded.length - 1);
        const size = padded.length - padding;
        if (padding === 0 || padding > block) return undefined;
        for (let at = size; at < padded.length; at++) if (padded[at] !== padding) return undefined;
        return asText(padded.subarray(0, size));
      },
    };
  },
};
