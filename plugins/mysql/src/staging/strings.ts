import { quoteText } from '../dialect/quoting.ts';
import { encodeText, isSupportedCharset } from '../wire/charsets.ts';
import { asItIs, plain, type MysqlCarrier, type Session } from './carrier.ts';
import { asBytes, inUnicode, notLost, unlessLost, unstageable } from './cells.ts';
import type { Model } from './models.ts';

const charsetOf = (collation: string): string => collation.split('_')[0] ?? '';
const collated = (type: string, collation: string): string =>
  `${type} CHARACTER SET ${charsetOf(collation)} COLLATE ${collation}`;

/** Other sets have bytes that Unicode lacks, or two spellings of one character. */
const withinUnicode = /^(utf|ucs2|latin1|gb18030)/;

/** No index takes more characters. */
const longestKey = 1000;

export function text(type: string, collation: string): MysqlCarrier {
  const charset = charsetOf(collation);
  const sure = withinUnicode.test(charset);
  const checked = sure ? asItIs : notLost(`${charset} text that Unicode cannot spell`);
  const returns = (value: string): string =>
    `${asBytes(`CONVERT(CONVERT(${value} USING utf8mb4) USING ${charset})`)} = ${asBytes(value)}`;
  const declared = Number(/\d+/.exec(type)?.[0] ?? Infinity);
  const family = `text ${collation}`;
  const literal = (cell: string): string => quoteText(checked(cell));
  return plain(collated(type, collation), {
    fetch: sure ? inUnicode : (value) => unlessLost(value, returns(value), inUnicode(value)),
    json: (cell) => JSON.stringify(checked(cell)),
    fitting: (length) =>
      length < Math.min(declared, longestKey)
        ? { stagedAs: collated(`varchar(${length})`, collation) }
        : {},
    equality: 'loose',
    keys: { family, literal },
    constant: (cell) => (cell === null ? 'NULL' : literal(cell)),
    comparedAs: family,
  });
}

const escapes: Readonly<Record<string, string>> = { '0': '\0', n: '\n', r: '\r' };

/** ENUM and SET. MariaDB's JSON_TABLE has neither. */
export function labels(
  type: string,
  collation: string,
  model: Model,
  { mariadb, modes }: Session,
): MysqlCarrier | undefined {
  const quoted = /'(?:[^'\\]|\\.|'')*'/gs;
  const isBlank = (cell: string): boolean =>
    cell === '' && type.startsWith('enum') && !type.match(quoted)?.includes("''");
  const common = { fetch: inUnicode, hasMin: false };
  if (mariadb) {
    const json = (cell: string): string => {
      if (isBlank(cell) && modes.some((mode) => mode.startsWith('STRICT_')))
        throw unstageable("an ENUM's error value", 'Leave the strict modes out of sql_mode.');
      return JSON.stringify(cell);
    };
    return plain(collated(`varchar(${Math.min(type.length, 16_000)})`, collation), {
      ...common,
      json,
      model,
    });
  }

  const charset = charsetOf(collation);
  if (!isSupportedCharset(charset)) return undefined;
  // Bytes mean the same under every SQL mode and client character set.
  const spelled = type.replace(quoted, (label) => {
    if (!/[^ -[\]-~]/.test(label)) return label;
    const own = label
      .slice(1, -1)
      .replace(/''|\\(.)/gs, (_, next: string | undefined) => escapes[next ?? ''] ?? next ?? "'");
    return `X'${encodeText(own, charset).toString('hex')}'`;
  });
  const json = (cell: string): string => {
    // The catalog has a question mark for each of these.
    if (/[\u{10000}-\u{10ffff}]/u.test(cell))
      throw unstageable('an ENUM or SET label that utf8mb3 cannot spell');
    return isBlank(cell) ? '0' : JSON.stringify(cell);
  };
  return plain(collated(spelled, collation), { ...common, json });
}

/** The server gives NULL for a result that is longer than a packet. */
function encoded(value: string): string {
  return unlessLost(
    value,
    `LENGTH(${value}) < @@max_allowed_packet / 2`,
    asBytes(`TO_BASE64(${value})`),
  );
}
const whole = notLost('a value of half max_allowed_packet or more', 'Raise max_allowed_packet.');
const inBase64: Partial<MysqlCarrier> = {
  fetch: encoded,
  json: (cell) => `"${whole(cell).replaceAll('\n', '')}"`,
};
const base64 = 'longtext CHARACTER SET ascii';

const blobSizes: Readonly<Record<string, number>> = { tinyblob: 255, blob: 65_535 };

/** A bound on its length makes the result a VARBINARY again, which the server can index. */
export function bytes(name: string, length: number): MysqlCarrier {
  const most = name.endsWith('binary') ? length : blobSizes[name];
  const upTo =
    (size: number) =>
    (cell: string): string =>
      `LEFT(FROM_BASE64(${cell}), ${size})`;
  return plain(base64, {
    ...inBase64,
    restore: most === undefined ? (cell) => `FROM_BASE64(${cell})` : upTo(most),
    fitting: (encodedLength) =>
      encodedLength < Math.min(most ?? Infinity, longestKey)
        ? { restore: upTo(encodedLength) }
        : {},
    keys: {
      family: 'bytes',
      literal: (cell) => `X'${Buffer.from(whole(cell), 'base64').toString('hex')}'`,
    },
  });
}

/** It is stored as four bytes of SRID, and then WKB with longitude first. */
export function geometry({ mariadb }: Session): MysqlCarrier {
  return plain(base64, {
    ...inBase64,
    restore(cell) {
      const srid = `CAST(CONV(HEX(REVERSE(LEFT(FROM_BASE64(${cell}), 4))), 16, 10) AS UNSIGNED)`;
      const order = mariadb ? '' : ", 'axis-order=long-lat'";
      return `ST_GeomFromWKB(SUBSTRING(FROM_BASE64(${cell}), 5), ${srid}${order})`;
    },
    equality: undefined,
    hasMin: false,
  });
}

/** MySQL's JSON can hold decimals, dates and bytes, which its text turns into other things. */
export function survivesAsText(json: string): string {
  const again = `CAST(CONVERT(${json} USING utf8mb4) AS JSON)`;
  return `(${again} = ${json} AND ${inUnicode(again)} = ${inUnicode(json)})`;
}

export function binaryJson(): MysqlCarrier {
  const checked = notLost('JSON that holds a decimal, a time or bytes', 'Store it from its text.');
  return plain(collated('longtext', 'utf8mb4_bin'), {
    fetch: (value) => unlessLost(value, survivesAsText(value), inUnicode(value)),
    json: (cell) => JSON.stringify(checked(cell)),
    restore: (cell) => `CAST(${cell} AS JSON)`,
    equality: undefined,
    hasMin: false,
  });
}

/** MariaDB's UUID, INET4 and INET6. */
export function spelled(type: string): MysqlCarrier {
  return plain('varchar(45) CHARACTER SET ascii', {
    fetch: inUnicode,
    restore: (cell) => `CAST(${cell} AS ${type})`,
    keys: { family: type, literal: quoteText },
  });
}
