import type { Settings, SortKeys, SortKeySql } from '@shardloom/spi';
import { Deferral } from '@shardloom/spi';
import { factsOf } from '../schema/column-type.ts';
import { weightsSql } from './weights.ts';

type Wrap = (term: string) => string;

const itself: Wrap = (term) => term;
const ordinal: Wrap = (term) => `(${term} | 0)`;
const unweighed = (value: Wrap): SortKeySql => ({ value, weights: undefined });

export const sortKeys: SortKeys = (type, use, server) => {
  const mariadb = server.get('flavour') === 'mariadb';
  const facts = type && factsOf(type);
  if (!facts) return { value: itself, weights: (term) => weightsSql(term, undefined, mariadb) };

  // The weights say everything, so the value only has to show that it is text.
  const weighed = (text: Wrap): SortKeySql => ({
    value: (term) => `LEFT(${term}, 0)`,
    weights: (term) => weightsSql(text(term), facts.collation, mariadb),
  });

  switch (facts.kind) {
    case 'integer':
    case 'decimal':
    case 'calendar':
    case 'bytes':
      return unweighed(itself);
    case 'text':
      return weighed(itself);
    case 'labels':
      return use === 'extreme'
        ? { ...weighed((term) => `CONCAT(${term})`), exact: true }
        : unweighed(ordinal);
    case 'bit':
      return unweighed(ordinal);
    case 'float':
      // A sum is a DOUBLE with no fixed number of decimals, which is printed with all its digits.
      return unweighed((term) => `(${term} + 0e0)`);
    case 'instant':
      // Local times repeat when clocks go back. MariaDB has no instant for a computed zero date.
      return unweighed((term) => `IF(${term} IS NULL, NULL, IFNULL(UNIX_TIMESTAMP(${term}), 0))`);
    case 'address':
      return unweighed((term) => wideNumber(`LPAD(HEX(${term}), 32, '0')`));
    case 'uuid':
      return unweighed((term) => wideNumber(uuidDigits(`HEX(${term})`, server)));
    case 'other':
      throw new Deferral(
        `a comparison of ${type.name} values over several shards`,
        'Cast them to a number or to text, or add a condition that picks one shard.',
      );
  }
};

/** The DECIMAL that 32 hexadecimal digits spell. CONV stops at 64 bits. */
function wideNumber(digits: string): string {
  const half = (side: string): string => `CAST(CONV(${side}(${digits}, 16), 16, 10) AS UNSIGNED)`;
  return `(${half('LEFT')} * ${1n << 64n} + ${half('RIGHT')})`;
}

/** MariaDB compares the groups of a standard UUID of versions 1 to 5 from the last to the first. */
function uuidDigits(digits: string, server: Settings): string {
  const part = (start: number, length: number): string => `MID(${digits}, ${start}, ${length})`;
  const groups = [part(21, 12), part(17, 4), part(13, 4), part(9, 4), part(1, 8)];
  const reversed = `CONCAT(${groups.join(', ')})`;
  if (reversesEveryUuid.test(server.get('version') ?? '')) return reversed;
  const standard = `${part(13, 2)} BETWEEN '01' AND '5F' AND ${part(17, 1)} >= '8'`;
  return `IF(${standard}, ${reversed}, ${digits})`;
}

const reversesEveryUuid =
  /^(10\.[78]\.\d+|10\.9\.[0-7]|10\.10\.[0-5]|10\.11\.[0-4]|11\.0\.[0-2]|11\.1\.[01])\b/;
