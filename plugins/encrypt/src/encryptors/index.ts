import type { Provided } from '@shardloom/spi';
import { aesGcm } from './aes-gcm.ts';
import { aes } from './aes.ts';
import { charDigest } from './char-digest.ts';
import { hmac, md5 } from './digests.ts';
import { encryptors } from './encryptor.ts';
import { rc4 } from './rc4.ts';

export const builtInEncryptors: Provided[] = Object.entries({
  AES_GCM: aesGcm,
  'AES-GCM': aesGcm,
  HMAC: hmac,
  AES: aes,
  MD5: md5,
  RC4: rc4,
  CHAR_DIGEST_LIKE: charDigest,
}).map(([type, encryptor]) => encryptors.provide(type, encryptor));
