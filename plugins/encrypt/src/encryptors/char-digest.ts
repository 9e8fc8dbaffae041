import { propReader } from '@shardloom/spi';
import { identityOf, type EncryptorType } from './encryptor.ts';

/** ShardingSphere's digest for LIKE, which maps several characters to one. */
export const charDigest: EncryptorType = {
  props: ['delta', 'mask', 'start', 'dict'],
  create(props, mistake) {
    const read = propReader(props, mistake);
    const delta = read.integer('delta', 0, 1);
    const mask = read.integer('mask', 0, 3965);
    const start = read.integer('start', 0, 19968, 0xffff);
    const { dict = '' } = props;
    const positions = new Map(dict.split('').map((unit, position) => [unit, position]));

    function digest(unit: string): string {
      const code = unit.charCodeAt(0);
      const masked = ((code <= 255 ? code : (positions.get(unit) ?? code)) + delta) & mask;
      const result = String.fromCharCode(code <= 255 ? masked : masked + start);
      return '%_'.includes(unit) || '%_'.includes(result) ? unit : result;
    }

    return {
      identity: identityOf('CHAR_DIGEST_LIKE', `${delta} ${mask} ${start}`, dict),
      encrypt: (text) => text.split('').map(digest).join(''),
      // With no dictionary named, ShardingSphere has used one of its own.
      isCertain: (unit) => dict !== '' || unit.charCodeAt(0) <= 255,
    };
  },
};
