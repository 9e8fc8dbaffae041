import { createCipheriv, createDecipheriv, createSecretKey, randomBytes } from 'node:crypto';
import type { KeyObject } from 'node:crypto';
import { propReader, type Mistake, type Props } from '@shardloom/spi';
import { fromBase64 } from './bytes.ts';
import { identityOf, type EncryptorType } from './encryptor.ts';
import { readKey } from './keys.ts';

const nonceSize = 12;
const authTagLength = 16;
const keyProp = /^key(?:-file)?\.([\w-]{1,32})$/;

/**
 * Format version 1 is `v1:<key id>:` and then, in Base64, a random nonce, the text under AES-256-GCM,
 * and the tag, which covers the part before them too.
 */
export const aesGcm: EncryptorType = {
  create(props, mistake, folder) {
    const keys = keysOf(props, mistake, folder);
    const id = propReader(props, mistake).text('key-id');
    const current = keys.get(headerOf(id));
    if (!current) throw mistake(['key-id'], 'no prop "key.<id>" or "key-file.<id>" has this id');
    const all = [...keys].sort(([a], [b]) => (a < b ? -1 : 1));

    return {
      identity: identityOf('AES-GCM', ...all.flatMap(([header, key]) => [header, key.export()])),
      randomised: true,
      encrypt(text) {
        const nonce = randomBytes(nonceSize);
        const cipher = createCipheriv('aes-256-gcm', current, nonce, { authTagLength });
        const body = cipher.setAAD(Buffer.from(headerOf(id))).update(text);
        const sealed = Buffer.concat([nonce, body, cipher.final(), cipher.getAuthTag()]);
        return headerOf(id) + sealed.toString('base64');
      },
      decrypt(stored) {
        const header = stored.slice(0, stored.lastIndexOf(':') + 1);
        const key = keys.get(header);
        const sealed = fromBase64(stored.slice(header.length));
        if (!key || !sealed || sealed.length < nonceSize + authTagLength) return undefined;
        const nonce = sealed.subarray(0, nonceSize);
        const decipher = createDecipheriv('aes-256-gcm', key, nonce, { authTagLength });
        decipher.setAAD(Buffer.from(header)).setAuthTag(sealed.subarray(-authTagLength));
        const text = decipher.update(sealed.subarray(nonceSize, -authTagLength));
        try {
          decipher.final();
        } catch {
          return undefined;
        }
        return text.toString();
      },
    };
  },
};

function headerOf(id: string): string {
  return `v1:${id}:`;
}

function keysOf(props: Props, mistake: Mistake, folder: string): Map<string, KeyObject> {
  const names = Object.keys(props).filter((name) => name !== 'key-id');
  return new Map(
    names.map((name) => {
      const id = keyProp.exec(name)?.[1];
      if (id === undefined)
        throw mistake(
          [name],
          'expected key-id, key.<id> or key-file.<id>, with an id of up to 32 letters and digits',
        );
      const text = readKey(props, mistake, folder, `key.${id}`, `key-file.${id}`);
      const bytes = /^[\da-f]{64}$/i.test(text) ? Buffer.from(text, 'hex') : fromBase64(text);
      if (bytes?.length !== 32)
        throw mistake(
          [name],
          'expected 32 bytes in Base64 or hexadecimal, as from `openssl rand -base64 32`',
        );
      return [headerOf(id), createSecretKey(bytes)];
    }),
  );
}
