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
  StatementContext,
  Token,
} from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { suffixed } from '../part-names.ts';

/** The planning of one command. */
export interface Command extends StatementContext {
  readonly strict: boolean;
  readonly warnings: Diagnostic[];
}

/** A place where a table has to be made or changed. */
export interface Target extends DataNode {
  /** Among a partitioned table's nodes; unset for a shell, a copy or a whole table. */
  readonly position: number | undefined;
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

/** The one that has the logical name at home comes first. */
export function targetsOf({ catalog }: Command, { name, placement }: LogicalTable): Target[] {
  const named = (dataSource: string): Target => ({ dataSource, table: name, position: undefined });
  if (placement.kind === 'whole') return [named(placement.dataSource)];
  const targets: Target[] =
    placement.kind === 'replicated'
      ? placement.dataSources.map(named)
      : placement.nodes.map((node, position) => ({ ...node, position }));
  // Where only databases are sharded, the shard at home has the logical name and is the shell.
  const first = targets.find(
    ({ dataSource, table }) => dataSource === catalog.home && table === name,
  );
  return [first ?? named(catalog.home), ...targets.filter((target) => target !== first)];
}

export function isShell({ placement }: LogicalTable, target: Target): boolean {
  return placement.kind === 'partitioned' && target.position === undefined;
}

export function stepOn(dataSource: string, tokens: readonly Token[] = []): CommandStep {
  return { unit: { dataSource, nodes: [] }, tokens };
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

/** Rewrites a comma-separated list without some of its items. */
export function omitting(items: readonly Span[], omitted: readonly Span[]): Token[] {
  const [first, last] = [items.at(0), items.at(-1)];
  const kept = items.filter((item) => !omitted.includes(item));
  if (!first || !last || kept.length === items.length) return [];
  const render: Token['render'] = (context) => kept.map((item) => context.text(item)).join(', ');
  return [{ start: first.start, stop: last.stop, render }];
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
