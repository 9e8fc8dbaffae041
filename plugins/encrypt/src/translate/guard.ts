import type { Identifier } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Guard, Planning, TableColumn } from '@shardloom/spi';
import { Refusal, required, SqlError } from '@shardloom/spi';
import { encryptedColumn, type Encrypted } from '../column.ts';
import { storedNames, type Rules } from '../rule.ts';
import { packedPart } from './forms.ts';

export function guardOf({ catalog, dialect }: Planning, rules: Rules): Guard<Encrypted> {
  const known = new Map<TableColumn, Encrypted>();
  return {
    adjective: 'encrypted',
    secretOf({ schema, name }, column) {
      const rule = rules
        .get(name.toLowerCase())
        ?.find((each) => each.column === column.disguise?.column);
      if (!rule) return undefined;
      const stored = catalog.disguised.find(
        (table) => table.schema === schema && table.name === name,
      );
      const secret =
        known.get(column) ?? encryptedColumn(rule, required(stored, 'a table'), column, dialect);
      known.set(column, secret);
      return secret;
    },
    nameOf: ({ name }) => name,
    alike: (one, other) =>
      one.cipher.encryptor.identity === other.cipher.encryptor.identity &&
      packedPart(one)?.encryptor.identity === packedPart(other)?.encryptor.identity,
  };
}

/** Refuses a statement that would reach a stored column by its own name, or a value in the clear. */
export function requireLogicalNames({ statement }: Planning, rules: Rules): void {
  const hidden = new Set<string>();
  for (const { table, node } of statement.tables) {
    for (const rule of rules.get(table.name.toLowerCase()) ?? []) {
      const shown = table.columns.find(
        ({ name }) => name.toLowerCase() === rule.column.toLowerCase(),
      );
      if (shown && !shown.disguise) {
        throw new Refusal(
          `a statement on "${table.name}", which has "${shown.name}" in the clear and no "${rule.parts[0].name}"`,
          'Copy its rows into a table that was created under the rule.',
        );
      }
      if (node.alias?.columns.length)
        throw new Refusal(
          `an alias that renames the columns of "${table.name}"`,
          'Use a subquery.',
        );
      for (const name of [rule.column, ...storedNames(rule)]) hidden.add(name.toLowerCase());
    }
  }
  const { ast, tables } = statement;
  const isWritten = ({ name }: Identifier): boolean =>
    tables.some(
      ({ written, columns }) => written && columns.some((column) => column.name === name),
    );
  const shownNames = new Set(tables.flatMap(({ columns }) => columns.map(({ name }) => name)));
  const unknown = [
    ...findAll(ast, 'column').flatMap((each) =>
      statement.column(each) || shownNames.has(each.name.name) ? [] : each.name,
    ),
    ...findAll(ast, 'join').flatMap(({ using }) =>
      using.filter(({ name }) => !shownNames.has(name)),
    ),
    ...findAll(ast, 'target').flatMap(({ column }) => (isWritten(column) ? [] : column)),
    ...(ast.kind === 'copy' ? ast.columns.filter(({ name }) => !shownNames.has(name)) : []),
  ].find(({ name }) => hidden.has(name.toLowerCase()));
  if (!unknown) return;
  const message = `column "${unknown.name}" does not exist`;
  throw new SqlError({ code: '42703', message, offset: unknown.start });
}
