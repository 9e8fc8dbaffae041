import type { DataMap, RuleShape } from '@shardloom/spi';
import { definitionIn, entriesIn, mapIn, textIn } from '@shardloom/spi';
import { spellings, type Role } from '../rule.ts';

export const roles: readonly Role[] = ['cipher', 'assisted', 'like'];

export interface WrittenPart {
  readonly name: string;
  readonly encryptorName: string | undefined;
  readonly encryptor: DataMap;
}

/** An encrypted column, in whichever shape the rule has it. */
export interface Written extends Readonly<Record<Role, WrittenPart | undefined>> {
  readonly table: string;
  readonly column: string;
}

export function columnsOf(rule: DataMap): Written[] {
  function partOf(entry: DataMap, role: Role): WrittenPart | undefined {
    const [current, columnKey, encryptorKey] = spellings[role];
    const nested = mapIn(entry, current);
    const name = textIn(nested, 'name') ?? textIn(entry, columnKey);
    const encryptorName = textIn(nested, 'encryptorName') ?? textIn(entry, encryptorKey);
    if (name === undefined) return undefined;
    return { name, encryptorName, encryptor: definitionIn(rule, 'encryptors', encryptorName) };
  }
  return entriesIn(rule, 'tables').flatMap(([table, written]) =>
    entriesIn(written, 'columns').map(([column, entry]) => ({
      table,
      column,
      cipher: partOf(entry, 'cipher'),
      assisted: partOf(entry, 'assisted'),
      like: partOf(entry, 'like'),
    })),
  );
}

export const shape: RuleShape = {
  tag: 'ENCRYPT',
  uses: (rule) => ({
    encryptors: columnsOf(rule).flatMap((each) => roles.map((role) => each[role]?.encryptorName)),
  }),
  minor: ['queryWithCipherColumn'],
};
