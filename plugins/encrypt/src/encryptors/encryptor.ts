import { createHash } from 'node:crypto';
import { defineServiceKind, type Configurable } from '@shardloom/spi';

/** Makes the text that is stored in a cipher, assisted-query or like-query column. */
export interface Encryptor {
  /** The same for two that can read, or compare with, what the other has written. */
  readonly identity: string;
  /** Gives ASCII with no space, unless it is for LIKE. */
  encrypt(text: string): string;
  /** Unset if it goes only one way. Gives nothing for what it has not written. */
  readonly decrypt?: (stored: string) => string | undefined;
  /** Equal texts are stored differently, so they cannot be compared. */
  readonly randomised?: boolean;
  /** Two stored texts may differ only in case, often enough to matter. */
  readonly brief?: boolean;
  /** The length of all that it gives, if that is fixed. */
  readonly size?: number;
  /**
   * Set if it is for LIKE, and so works on each UTF-16 unit alone: whether all who have written to
   * the column are sure to have stored the same for this one.
   */
  readonly isCertain?: (unit: string) => boolean;
}

export type EncryptorType = Configurable<Encryptor>;

export const encryptors = defineServiceKind<EncryptorType>('encryptor');

export function identityOf(...parts: readonly (string | Buffer)[]): string {
  const spelled = parts.map((part) => Buffer.from(part).toString('hex'));
  return createHash('sha256').update(spelled.join()).digest('hex');
}
