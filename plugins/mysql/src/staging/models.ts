import type { DerivedTable, Statement } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { LogicalTable, StatementContext, Token } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { quoteName } from '../dialect/quoting.ts';

/** A logical table's column, from which staged values take their type. */
export interface Model {
  readonly table: string;
  readonly column: string;
}

const marker = 'shardloom_model';

/** Stands for a table of which no row is read, and which so must not be routed. */
export function standIn(table: string, columns: readonly string[]): string {
  const items = [...new Set([marker, ...columns])].map((name) => `NULL AS ${quoteName(name)}`);
  return `(SELECT ${items.join(', ')}) AS ${quoteName(table)}`;
}

/** Puts in the place of each stand-in a table of its shape that the unit's source has. */
export function modelTokens(statement: Statement, context: StatementContext): Token[] {
  const { catalog, searchPath } = context;
  return findAll(statement, 'derived').flatMap((derived): Token | [] => {
    const name = isStandIn(derived) ? derived.alias?.name.name : undefined;
    if (name === undefined) return [];
    const table = catalog.table(catalog.defaultSchema, name, searchPath);
    return {
      start: derived.start,
      stop: derived.stop,
      render({ unit: { dataSource } }) {
        const physical = dataSource === catalog.home ? name : nameOn(table, dataSource);
        // A database's name keeps a WITH of the client's from hiding the table.
        const database = catalog.server(dataSource)?.database;
        if (physical !== undefined && database !== undefined)
          return `(SELECT ${columnsOf(derived)} FROM ${quoteName(database)}.${quoteName(physical)} LIMIT 0) AS ${quoteName(name)}`;
        throw new Refusal(
          `a statement that would have to move an ENUM, SET, BIT or JSON of "${name}" to ${dataSource}, which has no such table`,
          'Select the rows first, and give them as values.',
        );
      },
    };
  });
}

function namesOf({ query: { body } }: DerivedTable): string[] {
  return body.kind === 'select' ? body.items.map(({ alias }) => alias?.name ?? '') : [];
}

function isStandIn(derived: DerivedTable): boolean {
  return namesOf(derived)[0] === marker;
}

function columnsOf(derived: DerivedTable): string {
  return namesOf(derived).slice(1).map(quoteName).join(', ');
}

function nameOn({ name, placement }: LogicalTable, dataSource: string): string | undefined {
  if (placement.kind === 'partitioned')
    return placement.nodes.find((node) => node.dataSource === dataSource)?.table;
  const holders = placement.kind === 'whole' ? [placement.dataSource] : placement.dataSources;
  return holders.includes(dataSource) ? name : undefined;
}
