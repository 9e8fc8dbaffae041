import type {
  AlterTable,
  CreateIndex,
  CreateTable,
  Identifier,
  QualifiedName,
  Span,
} from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type {
  CommandStep,
  DataNode,
  Diagnostic,
  LogicalTable,
  RenderContext,
  StatementContext,
  StepChange,
  Token,
} from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { nodesOf } from '../inventory.ts';
import { suffixed } from '../part-names.ts';

/** The planning of one command. */
export interface Command extends StatementContext {
  readonly span: Span;
  readonly strict: boolean;
  readonly warnings: Diagnostic[];
  readonly restarts: Set<string>;
}

/** A place where a table has to be made or changed. */
export interface Target extends DataNode {
  /** Among a partitioned table's nodes; unset for a shell, a copy or a whole table. */
  readonly position: number | undefined;
  readonly shell: boolean;
}

export function lookUp({ catalog, searchPath }: Command, name: QualifiedName): LogicalTable {
  return catalog.table(name.qualifiers.at(-1)?.name, name.name.name, searchPath);
}

/** The table that CREATE would make: in the first schema of the path, whatever the others hold. */
export function lookUpNew({ catalog, searchPath }: Command, name: QualifiedName): LogicalTable {
  return catalog.table(name.qualifiers.at(-1)?.name, name.name.name, searchPath.slice(0, 1));
}

export function isDistributed({ placement }: LogicalTable): boolean {
  return placement.kind !== 'whole';
}

/** The source of an unsharded table, unless that is home. */
export function awayFromHome(
  { catalog }: Command,
  { placement }: LogicalTable,
): string | undefined {
  return placement.kind === 'whole' && placement.dataSource !== catalog.home
    ? placement.dataSource
    : undefined;
}

/** Whether an unsharded table has a shell. One that is no table, or was made behind our back, has none. */
export function hasAwayShell(command: Command, table: LogicalTable): boolean {
  const atHome = awayFromHome(command, table) && command.catalog.atHome(table.schema, table.name);
  return Boolean(atHome && atHome.table && atHome.marker);
}

/** The one that has the logical name at home comes first. */
export function targetsOf(
  command: Command,
  table: LogicalTable,
  awayShell = hasAwayShell(command, table),
): Target[] {
  const { home } = command.catalog;
  const { name, placement } = table;
  const targets = nodesOf(name, placement).map((node, position) => ({
    ...node,
    position: placement.kind === 'partitioned' ? position : undefined,
    shell: false,
  }));
  if (placement.kind === 'whole' && !awayShell) return targets;
  // Where only databases are sharded, the shard at home has the logical name and is the shell.
  const first = targets.find((target) => target.dataSource === home && target.table === name);
  const shell = { dataSource: home, table: name, position: undefined, shell: true };
  return [first ?? shell, ...targets.filter((target) => target !== first)];
}

/** Has the kernel work out a distributed table's shared counter anew. */
export function restartCounter({ restarts }: Command, table: LogicalTable): void {
  if (isDistributed(table)) restarts.add(table.name);
}

export function stepOn(
  dataSource: string,
  tokens: readonly Token[] = [],
  change?: StepChange,
): CommandStep {
  return { unit: { dataSource, nodes: [] }, tokens, change };
}

export function changed(table: LogicalTable, target: Target): StepChange['tables'][number] {
  return { logical: table.name, physical: target.table };
}

export function replace({ start, stop }: Span, text: string): Token {
  return { start, stop, render: () => text };
}

export function rename({ dialect }: Command, name: Identifier, to: string): Token[] {
  return to === name.name ? [] : [replace(name, dialect.syntax.identifier(to, name.quoted))];
}

/** Renames the statement's table, also where it qualifies a column. */
export function renameTable(
  command: Command,
  statement: CreateTable | AlterTable | CreateIndex,
  target: Target,
): Token[] {
  const { name } = statement.table.name;
  const qualifiers = findAll(statement, 'column').flatMap(
    ({ qualifiers }) => qualifiers.at(-1) ?? [],
  );
  return [name, ...qualifiers.filter((qualifier) => qualifier.name === name.name)].flatMap(
    (mention) => rename(command, mention, target.table),
  );
}

/** What a new index or constraint is called on a target. */
export function newPartName(
  command: Command,
  table: LogicalTable,
  name: string,
  target: Target,
): string {
  return suffixed(name, table.name, target, command.dialect.syntax.maxIdentifierBytes);
}

/** Rewrites a list of one or more items. */
export function relisting(items: readonly Span[], render: Token['render']): Token[] {
  const [first, last] = [items.at(0), items.at(-1)];
  return first && last ? [{ start: first.start, stop: last.stop, render }] : [];
}

/** A table's entry in a list, under the name that it has on a target. */
export function entryFor(
  { dialect }: Command,
  context: RenderContext,
  entry: Span,
  { name }: QualifiedName,
  target: Target,
): string {
  if (target.table === name.name) return context.text(entry);
  const before = context.text({ start: entry.start, stop: name.start });
  const after = context.text({ start: name.stop, stop: entry.stop });
  return before + dialect.syntax.identifier(target.table, name.quoted) + after;
}

/** Rewrites a comma-separated list without some of its items. */
export function omitting(items: readonly Span[], omitted: readonly Span[]): Token[] {
  const kept = items.filter((item) => !omitted.includes(item));
  if (kept.length === items.length) return [];
  return relisting(items, (context) => kept.map((item) => context.text(item)).join(', '));
}

/** Something that shards cannot enforce: refused, or with `strict-schema: false` a warning. */
export function unenforceable(
  command: Command,
  what: string,
  effect: string,
  wayRound: string,
): void {
  if (command.strict) {
    throw new Refusal(
      `${what} while strict-schema is true`,
      `${wayRound} Or set the prop strict-schema: false, and ${effect}.`,
    );
  }
  command.warnings.push({ severity: 'WARNING', code: '01000', message: `${what}: ${effect}` });
}
