import type { Query, Statement } from '@shardloom/ast';
import type { Databases, Facade, Restate, StatementContext, Token } from '@shardloom/spi';
import { required, restatePlan } from '@shardloom/spi';
import { ensuredDatabase } from '../dialect/classify.ts';
import { quoteName, reportedString } from '../dialect/quoting.ts';
import { modelTokens } from '../staging/models.ts';
import { factTokens } from './facts.ts';
import { informationSchemaTokens } from './information-schema.ts';
import { isMaintenance, lendCounters, restateMaintenance, restateShow } from './listings.ts';
import { databaseNames } from './names.ts';
import { reach } from './reach.ts';
import { showTokens } from './show.ts';

export const databases: Databases = { catalogName: 'information_schema', reach };

export const facade: Facade = {
  rewrite(statement, context) {
    const { start, stop } = statement;
    if (statement.kind === 'opaque' && ensuredDatabase(statement) !== undefined) {
      return [{ start, stop, render: () => 'DO 0' }];
    }
    return [
      ...(statement.kind === 'show' ? showTokens(statement, context) : []),
      ...physicalDatabaseTokens(statement, context),
      ...(statement.kind === 'createTable' && statement.query
        ? copiedCatalogTokens(statement.query, context)
        : []),
      // A definition is stored, and must not keep one client's answers.
      ...(isDefinition(statement)
        ? []
        : [...informationSchemaTokens(statement, context), ...factTokens(statement)]),
      ...modelTokens(statement, context),
    ];
  },
  result,
  answer: lendCounters,
};

function result(statement: Statement, context: StatementContext): Restate | undefined {
  if (statement.kind === 'setStatement') return result(statement.statement, context);
  if (statement.kind === 'explain') return restatePlan(statement, context, reportedString);
  if (statement.kind === 'show') return restateShow(statement, context);
  return isMaintenance(statement) ? restateMaintenance(context) : undefined;
}

/** CREATE TABLE ... SELECT keeps the rows and not the query, whose DATABASE() has to match them. */
function copiedCatalogTokens(query: Query, context: StatementContext): Token[] {
  const tokens = informationSchemaTokens(query, context);
  return tokens.length > 0 ? [...tokens, ...factTokens(query)] : [];
}

function physicalDatabaseTokens(statement: Statement, { catalog }: StatementContext): Token[] {
  const { certain, possible } = databaseNames(statement);
  return [...certain, ...possible]
    .filter(({ name }) => name === catalog.defaultSchema)
    .map(({ start, stop }) => ({
      start,
      stop,
      render: ({ unit }) =>
        quoteName(required(catalog.server(unit.dataSource), 'a server').database),
    }));
}

function isDefinition({ kind }: Statement): boolean {
  return kind === 'createView' || kind === 'createTable' || kind === 'alterTable';
}
