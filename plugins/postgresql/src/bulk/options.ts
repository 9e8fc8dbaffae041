import type { Copy, CopyOption } from '@shardloom/ast';
import { Refusal, SqlError } from '@shardloom/spi';

export interface TextOptions {
  readonly csv: boolean;
  readonly header: boolean;
  readonly delimiter: number;
  readonly quote: number;
  readonly escape: number;
  readonly nullText: Buffer;
  /** Column names, or `*`. */
  readonly forceNull: readonly string[];
  readonly forceNotNull: readonly string[];
}

const understood = new Set(
  'format freeze delimiter null header quote escape force_null force_not_null encoding'.split(' '),
);
const headerWords = new Map([
  ...['true', 'on', '1', 'match'].map((word) => [word, true] as const),
  ...['false', 'off', '0'].map((word) => [word, false] as const),
]);

export function formatOf({ options }: Copy): string {
  return options.find(({ name }) => name === 'format')?.values[0] ?? 'text';
}

/** Gives nothing for the binary format. Options that conflict are left for the server to reject. */
export function readOptions(statement: Copy): TextOptions | undefined {
  statement.options.forEach(requireUnderstood);
  const format = formatOf(statement);
  if (format === 'binary') return undefined;
  if (format !== 'text' && format !== 'csv') {
    throw new SqlError({ code: '22023', message: `COPY format "${format}" not recognized` });
  }

  const values = (name: string): readonly string[] | undefined =>
    statement.options.find((option) => option.name === name)?.values;
  const byte = (name: string, fallback: string): number => {
    const bytes = Buffer.from(values(name)?.[0] ?? fallback);
    if (bytes.length === 1) return bytes.readUInt8(0);
    throw new SqlError({
      code: '0A000',
      message: `COPY ${name} must be a single one-byte character`,
    });
  };
  const csv = format === 'csv';
  return {
    csv,
    header: hasHeader(values('header') ?? ['false']),
    delimiter: byte('delimiter', csv ? ',' : '\t'),
    quote: byte('quote', '"'),
    escape: byte('escape', values('quote')?.[0] ?? '"'),
    nullText: Buffer.from(values('null')?.[0] ?? (csv ? '' : '\\N')),
    forceNull: values('force_null') ?? [],
    forceNotNull: values('force_not_null') ?? [],
  };
}

function requireUnderstood({ name, values: [value = ''] }: CopyOption): void {
  if (!understood.has(name)) {
    throw new Refusal(
      `COPY with the option ${name.toUpperCase()} into a distributed table`,
      'Leave the option out.',
    );
  }
  if (name === 'encoding' && !/^(utf8|unicode)$/i.test(value.replace(/[^a-z\d]/gi, ''))) {
    throw new Refusal(
      `COPY with ENCODING '${value}' into a distributed table`,
      'Convert the data to UTF8 first.',
    );
  }
}

function hasHeader([word = 'true']: readonly string[]): boolean {
  const header = headerWords.get(word.toLowerCase());
  if (header !== undefined) return header;
  throw new Refusal(`COPY with HEADER ${word}`, 'Use HEADER true, false or MATCH.');
}
