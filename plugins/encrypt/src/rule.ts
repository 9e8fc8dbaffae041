import type { ConfigPath, Definitions, Disguise, FeatureContext } from '@shardloom/spi';
import type { LogicalTable, RuleConfig, RuleReading } from '@shardloom/spi';
import { definitionsOf, readingOf } from '@shardloom/spi';
import { encryptors, type Encryptor } from './encryptors/encryptor.ts';
import { logicalLength } from './lengths.ts';
import { ruleSchema, type WrittenColumn } from './schema.ts';

export type Role = 'cipher' | 'assisted' | 'like';

/** One of the stored columns that an encrypted column is made of. */
export interface PartRule {
  readonly role: Role;
  readonly name: string;
  readonly encryptor: Encryptor;
}

export interface ColumnRule {
  readonly table: string;
  readonly column: string;
  readonly parts: readonly [cipher: PartRule, ...PartRule[]];
  /** Where older releases of ShardingSphere kept a copy in the clear. */
  readonly plain: string | undefined;
}

/** By the table's name in lower case. */
export type Rules = ReadonlyMap<string, readonly ColumnRule[]>;

export const spellings = {
  cipher: ['cipher', 'cipherColumn', 'encryptorName'],
  assisted: ['assistedQuery', 'assistedQueryColumn', 'assistedQueryEncryptorName'],
  like: ['likeQuery', 'likeQueryColumn', 'likeQueryEncryptorName'],
} as const;

export function readRule(config: RuleConfig, context: FeatureContext): Rules {
  const reading = readingOf(config, ruleSchema, context);
  const { rule, mistake, warn } = reading;
  const defined = definitionsOf(reading, 'encryptors', encryptors);
  const rules = new Map<string, ColumnRule[]>();

  for (const [table, { columns, queryWithCipherColumn }] of Object.entries(rule.tables ?? {})) {
    if (rules.has(table.toLowerCase())) throw mistake(['tables', table], 'it is listed twice');
    const own = Object.entries(columns).map(([column, written]): ColumnRule => {
      const path = ['tables', table, 'columns', column];
      if (
        (written.queryWithCipherColumn ?? queryWithCipherColumn ?? rule.queryWithCipherColumn) ===
        false
      )
        throw mistake(
          path,
          'queryWithCipherColumn is false, but plaintext is never read: fill the cipher column, and remove that key',
        );
      if (written.plainColumn !== undefined)
        warn(
          [...path, 'plainColumn'],
          'plaintext is never stored, so writes set this column to NULL; drop it',
        );
      const [cipher, ...others] = (['cipher', 'assisted', 'like'] as const).map((role) =>
        readPart(role, written, path, reading, defined),
      );
      if (!cipher) throw mistake(path, 'it has no "cipher"');
      const parts = [cipher, ...others.filter((part) => part !== undefined)] as const;
      return { table, column, parts, plain: written.plainColumn };
    });
    const names = own.flatMap((each) => {
      const stored = storedNames(each).map((name) => name.toLowerCase());
      return stored.includes(each.column.toLowerCase())
        ? stored
        : [...stored, each.column.toLowerCase()];
    });
    const twice = names.find((name, at) => names.indexOf(name) !== at);
    if (twice !== undefined) throw mistake(['tables', table], `the column "${twice}" has two uses`);
    rules.set(table.toLowerCase(), own);
  }
  defined.warnOfUnused();
  return rules;
}

function readPart(
  role: Role,
  written: WrittenColumn,
  path: ConfigPath,
  { mistake }: RuleReading<unknown>,
  defined: Definitions<Encryptor>,
): PartRule | undefined {
  const [current, columnKey, encryptorKey] = spellings[role];
  const nested = written[current];
  if (nested && written[columnKey] !== undefined)
    throw mistake([...path, columnKey], `give either it or "${current}"`);
  const name = nested?.name ?? written[columnKey];
  if (name === undefined) return undefined;
  const encryptorName = nested?.encryptorName ?? written[encryptorKey];
  if (encryptorName === undefined) throw mistake(path, `"${columnKey}" needs "${encryptorKey}"`);
  const place = nested ? [...path, current, 'encryptorName'] : [...path, encryptorKey];
  const encryptor = defined.get(encryptorName, place);
  if ((role === 'like') !== (encryptor.isCertain !== undefined))
    throw mistake(place, role === 'like' ? 'it is no encryptor for LIKE' : 'it is only for LIKE');
  if (role === 'assisted' && encryptor.randomised)
    throw mistake(place, 'it stores equal values differently, and so cannot find them; use HMAC');
  return { role, name, encryptor };
}

export function storedNames({ parts, plain }: ColumnRule): string[] {
  return [...parts.map(({ name }) => name), ...(plain === undefined ? [] : [plain])];
}

export function faultsIn({ name, columns }: LogicalTable, rules: Rules): string[] {
  const has = (wanted: string): boolean =>
    columns.some((column) => column.name.toLowerCase() === wanted.toLowerCase());
  return (rules.get(name.toLowerCase()) ?? []).flatMap(({ column, parts }) => {
    const missing = parts.filter((part) => !has(part.name)).map((part) => `"${part.name}"`);
    if (missing.length === 0) return [];
    return `it lacks ${missing.join(', ')}, which the encrypted column "${column}" is stored in`;
  });
}

export function disguiseOf(rule: ColumnRule): Disguise {
  const { table, column, parts } = rule;
  const [{ name: storedAs, encryptor }] = parts;
  return {
    table,
    column,
    storedAs,
    helpers: storedNames(rule).slice(1),
    twin: parts.find(({ role }) => role === 'assisted')?.name,
    length: logicalLength,
    reveal: (stored) => encryptor.decrypt?.(stored),
  };
}
