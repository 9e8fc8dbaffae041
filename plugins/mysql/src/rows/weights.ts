import { Deferral } from '@shardloom/spi';
import { isMarked, marks } from '../schema/collations.ts';

// WEIGHT_STRING gives bytes that order as text does, except that it leaves out the spaces with
// which most collations extend the shorter string. So a cell of weights takes one of these forms:
//
//   <weight of a space> FF <weights>   with no such weight at the end, so equal text is equal cells
//   FF <weights>                       when nothing is padded
//   FE <level>,<level>,<level>         in hex; MariaDB pads each level apart, as <space>,<weights>
//   FD                                 the server could not weigh the text
const separator = 0xff;
const levelled = 0xfe;
const failed = 0xfd;
const byte = (value: number): string => `X'${value.toString(16)}'`;

/** SQL for a term's cell of weights. Without a `collation`, the server picks the form. */
export function weightsSql(term: string, collation: string | undefined, mariadb: boolean): string {
  const cell = collation ? knownForm(term, collation, mariadb) : anyForm(term, mariadb);
  // A result longer than max_allowed_packet is NULL, which must not pass for a NULL term.
  return `IF(${term} IS NULL, NULL, IFNULL(${cell}, ${byte(failed)}))`;
}

function knownForm(term: string, collation: string, mariadb: boolean): string {
  const pads = !isMarked(collation, 'unpadded');
  if (mariadb && isMarked(collation, 'levelled')) return levelledForm(term, pads);
  return pads ? paddedForm(term) : plainForm(term);
}

function anyForm(term: string, mariadb: boolean): string {
  const marked = (mark: keyof typeof marks): string =>
    marks[mark].map((part) => `INSTR(COLLATION(${term}), '${part}')`).join(' OR ');
  const choose = (mark: keyof typeof marks, then: string, otherwise: string): string =>
    `IF(${marked(mark)}, ${then}, ${otherwise})`;
  const single = choose('unpadded', plainForm(term), paddedForm(term));
  const levels = choose('unpadded', levelledForm(term, false), levelledForm(term, true));
  return choose('unweighable', 'NULL', mariadb ? choose('levelled', levels, single) : single);
}

function plainForm(term: string): string {
  return `CONCAT(${byte(separator)}, WEIGHT_STRING(${term}))`;
}

function paddedForm(term: string): string {
  return `CONCAT(${space(term, '')}, ${byte(separator)}, ${trimmed(term, '')})`;
}

function levelledForm(term: string, pads: boolean): string {
  const levels = [' LEVEL 1', ' LEVEL 2', ' LEVEL 3'].map((level) =>
    pads
      ? `HEX(${space(term, level)}), ',', HEX(${trimmed(term, level)})`
      : `',', HEX(WEIGHT_STRING(${term}${level}))`,
  );
  return `CONCAT(${byte(levelled)}, ${levels.join(", ',', ")})`;
}

/** An empty string under the term's collation, padded to one character. */
function space(term: string, level: string): string {
  return `WEIGHT_STRING(LEFT(${term}, 0) AS CHAR(1)${level})`;
}

/** Trimming the text would not do, as other characters may weigh what a space does, or nothing. */
function trimmed(term: string, level: string): string {
  return `TRIM(TRAILING CAST(${space(term, level)} AS BINARY) FROM CAST(WEIGHT_STRING(${term}${level}) AS BINARY))`;
}

/** A string that is equal and orders as the text whose weights are in the cell. */
export function weightKey(cell: Buffer): string {
  if (cell[0] === levelled) return levelledKey(cell.toString('latin1', 1).split(','));
  if (cell[0] === failed) {
    throw new Deferral(
      'a comparison over several shards of text for which the server gives no exact sort key',
      'Compare a prefix of it, or use another collation.',
    );
  }
  const at = cell.indexOf(separator);
  const weights = cell.toString('latin1', at + 1);
  return at === 0 ? weights : paddedKey(weights, cell.toString('latin1', 0, at));
}

function levelledKey(parts: readonly string[]): string {
  let key = '';
  // No weight of these collations is zero, so padding with zeros is the same as not padding.
  for (let at = 0; at < parts.length; at += 2)
    key += paddedKey(parts[at + 1] ?? '', parts[at] || '0000');
  return key;
}

/**
 * Stands for `weights` followed by `pad` without end. Each pad gets a mark for what comes after its
 * run: something lighter, nothing, or something heavier. No key is the start of another.
 */
function paddedKey(weights: string, pad: string): string {
  const width = pad.length;
  let key = '';
  let copied = 0;
  for (let at = weights.indexOf(pad); at >= 0; at = weights.indexOf(pad, at + 1)) {
    // The end of one weight and the start of the next may look like a pad.
    if (at % width > 0) continue;
    const start = at;
    while (weights.startsWith(pad, at)) at += width;
    const mark = weights.slice(at, at + width) < pad ? '0' : '2';
    key += weights.slice(copied, start) + (pad + mark).repeat((at - start) / width);
    copied = at;
  }
  return `${key}${weights.slice(copied)}${pad}1`;
}
