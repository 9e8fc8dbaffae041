import type { Identifier, Span } from '@shardloom/ast';
import type { LogicalTable, StatementContext, Token } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { comparableOf } from '../column.ts';
import type { ColumnRule, PartRule } from '../rule.ts';

/** One statement's changes to one table with encrypted columns. */
export interface Editing extends StatementContext {
  readonly sql: string;
  readonly table: LogicalTable;
  readonly rules: readonly ColumnRule[];
  readonly tokens: Token[];
}

export function ruleFor(
  { rules }: Editing,
  { name }: Pick<Identifier, 'name'>,
): ColumnRule | undefined {
  return rules.find(({ column }) => column.toLowerCase() === name.toLowerCase());
}

export function replace({ tokens }: Editing, { start, stop }: Span, text: string): void {
  tokens.push({ start, stop, render: () => text });
}

export function refuse(change: string, { table, column }: ColumnRule, wayRound: string): never {
  throw new Refusal(`${change} the encrypted column "${table}.${column}"`, wayRound);
}

/** A stored column's name in SQL, folded if the logical one is. */
export function nameOf(
  { dialect, catalog, table }: Editing,
  name: string,
  logical: Pick<Identifier, 'name'>,
  rule: ColumnRule,
): string {
  const stored = catalog.disguised.find(
    (each) => each.schema === table.schema && each.name === table.name,
  );
  const existing = stored?.columns.find((each) => each.name.toLowerCase() === name.toLowerCase());
  const folds = !dialect.semantics.names.partsIgnoreCase && logical.name !== rule.column;
  const spelling = existing ? dialect.text.spelling(existing) : folds ? name.toLowerCase() : name;
  return dialect.syntax.identifier(spelling, true);
}

/** The stored column that an index or key has to be on. */
export function keyPart({ table }: Editing, rule: ColumnRule): PartRule {
  const [part] = comparableOf(rule.parts, table);
  if (!part)
    refuse('a key or index on', rule, 'Give it an assistedQuery column, such as with HMAC.');
  return part;
}
