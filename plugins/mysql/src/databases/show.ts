import type { Show } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { RenderContext, StatementContext, Token } from '@shardloom/spi';
import { quoteName, quoteText } from '../dialect/quoting.ts';
import { noLimit } from '../dialect/syntax.ts';
import { disguiseTokens } from './disguises.ts';
import { noFacts } from './facts.ts';
import { ignoresCase, isShown } from './hidden.ts';
import { databaseList } from './information-schema.ts';
import { isServersOwn } from './names.ts';

const ofDatabase = /^(tables|table status|triggers|events)$/;
const ofObjectOrNothing =
  /^(columns|index|create (?!user)\w+|databases|variables|status|collation|char(acter )?set|engines|plugins|privileges)$/;

/** Lists that go over a whole server, with the column that says whose each row is. */
const ofServer = new Map([
  ['open tables', 'Database'],
  ['procedure status', 'Db'],
  ['function status', 'Db'],
  ['package status', 'Db'],
  ['package body status', 'Db'],
]);

export const databaseColumn = /^(db|database|table_schema)$/i;

export function isOfServer({ subject }: Show): boolean {
  return ofServer.has(subject);
}

export function isAboutDatabase({ subject }: Show): boolean {
  return ofDatabase.test(subject);
}

export function isShared({ subject }: Show): boolean {
  return !ofDatabase.test(subject) && !ofServer.has(subject) && !ofObjectOrNothing.test(subject);
}

export function showTokens(show: Show, context: StatementContext): Token[] {
  return [
    ...asQuery(show, context),
    ...conditionTokens(show, context),
    ...disguiseTokens(show, context),
  ];
}

/** A WHERE clause has to see the logical database's name, and no row of another database. */
function conditionTokens({ subject, where }: Show, { database }: StatementContext): Token[] {
  const owner = subject === 'events' ? 'Db' : ofServer.get(subject);
  if (!where || owner === undefined) return [];
  const around: Token = {
    start: where.start,
    stop: where.stop,
    render: (context) => ` IF(${quoteName(owner)} = DATABASE(), ${context.text(where)}, FALSE) `,
  };
  const names = findAll(where, 'column')
    .filter(({ name }) => name.name === owner.toLowerCase())
    .map(({ start, stop }) => ({ start, stop, render: () => ` (${quoteText(database)}) ` }));
  return [around, ...names];
}

/** These two have a database's name in their heading, or list what no server knows. */
function asQuery(show: Show, statementContext: StatementContext): Token[] {
  const folds = ignoresCase(statementContext);
  const { start, stop, subject, full, database } = show;
  if (subject === 'databases') {
    return [
      {
        start,
        stop,
        render: (context) =>
          listing(show, 'Database', databaseList(context.values.facts ?? noFacts), context, folds),
      },
    ];
  }
  if (subject !== 'tables' || (database && isServersOwn(database.name))) return [];
  const source = `SELECT TABLE_NAME AS name, TABLE_TYPE AS type FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND ${isShown('TABLE_NAME', statementContext)}`;
  const more = full ? ', type AS Table_type' : '';
  return [
    {
      start,
      stop,
      render: (context) =>
        listing(show, `Tables_in_${statementContext.database}`, source, context, folds, more),
    },
  ];
}

function listing(
  { like, where }: Show,
  title: string,
  source: string,
  context: RenderContext,
  folds: boolean,
  more = '',
): string {
  const column = quoteName(like?.kind === 'literal' ? `${title} (${like.value})` : title);
  const exact = `CONVERT(${column} USING utf8mb4) COLLATE utf8mb4_bin`;
  const condition = like
    ? folds
      ? `LOWER(${exact}) LIKE LOWER(${context.text(like)})`
      : `${exact} LIKE ${context.text(like)}`
    : where
      ? context.text(where)
      : 'TRUE';
  return `SELECT * FROM (SELECT name AS ${column}${more} FROM (${source}) AS found) AS listed WHERE ${condition} ORDER BY ${exact} ${noLimit}`;
}
