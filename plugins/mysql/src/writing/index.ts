import type { Settings, Writing } from '@shardloom/spi';
import { noSettings, Refusal, required } from '@shardloom/spi';
import { quoteText } from '../dialect/quoting.ts';
import { factsOf } from '../schema/column-type.ts';
import { clientCharset } from '../schema/scalars.ts';
import { settingText } from '../setting-text.ts';
import { survivesAsText } from '../staging/strings.ts';
import { fieldType } from '../wire/codes.ts';
import { readColumn } from '../wire/columns.ts';
import { constantOf, takesNumbers } from './constants.ts';

/** The warnings about values that a strict write takes for errors, with their SQLSTATEs. */
const strictStates = new Map([
  ['1264', '22003'],
  ['1265', '01000'],
  ['1292', '22007'],
  ['1365', '22012'],
  ['1366', 'HY000'],
  ['1367', '22007'],
  ['1411', 'HY000'],
  ['1441', '22008'],
]);

const unicode = "'utf8mb4'";

export function writing(settings: Settings, modes: readonly string[], mariadb: boolean): Writing {
  const inUnicode = (settings.get('character_set_results') ?? unicode) === unicode;
  const connection = settingText(settings, 'collation_connection') ?? 'utf8mb4';
  const plain = clientCharset(settings) === 'utf8mb4' && connection.startsWith('utf8mb4');
  const escaped = modes.includes('NO_BACKSLASH_ESCAPES') ? /'/g : /['\\]/g;
  // A sharding key is read only from a plain string.
  const quote = (text: string): string =>
    plain ? `'${text.replace(escaped, '$&$&')}'` : quoteText(text);
  const strict = modes.some((mode) => mode.startsWith('STRICT_'));
  return {
    readSettings: inUnicode ? noSettings : new Map([['character_set_results', unicode]]),
    constant: (source, target) => constantOf(source, target, quote),
    unrounded(value, { definition }, target) {
      const { type } = readColumn(required(definition, "a column's definition"));
      if (type !== fieldType.decimal) return undefined;
      if (takesNumbers(target)) return `CAST(${value} AS DECIMAL(65, 30))`;
      throw new Refusal(
        `a write across shards that stores a quotient in "${target.name}", which is no number`,
        'Use ROUND or CAST to say how many digits it has.',
      );
    },
    distorted(value, source, target) {
      if (!mariadb && target.type.name === 'json' && (source ?? target).type.name === 'json') {
        return {
          test: `NOT ${survivesAsText(`CAST(${value} AS JSON)`)}`,
          refusal: new Refusal(
            'a write across shards that copies JSON that holds a decimal, a time or bytes',
            'Store it from its text, with CAST(... AS CHAR).',
          ),
        };
      }
      if (source?.type.name !== 'timestamp' || target.type.name !== 'timestamp') return undefined;
      return {
        test: `${value} + 0 <> 0 AND UNIX_TIMESTAMP(${value}) <> UNIX_TIMESTAMP(CONCAT(${value}))`,
        refusal: new Refusal(
          'a write across shards that copies a TIMESTAMP from the hour that repeats when clocks go back',
          "SET time_zone to an offset, such as '+00:00'.",
        ),
      };
    },
    stamp: ({ type }) => `CURRENT_TIMESTAMP(${factsOf(type)?.precision ?? 0})`,
    updated: (rows) => ({
      kind: 'done',
      command: 'UPDATE',
      rows,
      info: `Rows matched: ${rows}  Changed: ${rows}  Warnings: 0`,
    }),
    escalate({ message, extra, severity = '' }, write, storesNoReading) {
      const code = strictStates.get(extra?.errno ?? '');
      const ignores =
        write.kind === 'insert' ? write.duplicates === 'ignore' : 'ignore' in write && write.ignore;
      const deletes = write.kind === 'delete' || ('deleted' in write && write.deleted.length > 0);
      // MariaDB finds the rows of a sorted update before it turns strict.
      const sorts = write.kind === 'update' && Boolean(write.orderBy?.length) && storesNoReading;
      const lenient =
        !strict || ignores === true || (mariadb && (deletes || sorts)) || /^not/i.test(severity);
      return lenient || !code || !extra ? undefined : { code, message, extra };
    },
    lockRows: () => 'FOR UPDATE',
    demandsKeys: /^'?(1|on)/i.test(settings.get('sql_safe_updates') ?? ''),
    takesAllValues: true,
    assignsInTurn: !modes.includes('SIMULTANEOUS_ASSIGNMENT'),
  };
}
