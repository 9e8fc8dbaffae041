import type { Statements } from '@shardloom/spi';
import { quoteName, quoteText } from './syntax.ts';

export const statements: Statements = {
  checkCommit: 'SET CONSTRAINTS ALL IMMEDIATE',
  setConstraints(names, deferred) {
    const attempts = names.map(
      (name) =>
        `BEGIN SET CONSTRAINTS ${name.map(quoteName).join('.')} ${deferred ? 'DEFERRED' : 'IMMEDIATE'};
         EXCEPTION WHEN undefined_object OR invalid_schema_name THEN END;`,
    );
    return `DO ${quoteText(`BEGIN ${attempts.join(' ')} END`)}`;
  },
  transactionTime: 'SELECT (extract(epoch FROM pg_catalog.now()) * 1000000)::int8',
  forgetDrawn: 'DISCARD SEQUENCES',
  // Unlike LOCK TABLE, a query needs no privilege that reading the table does not.
  holdTables(tables) {
    const names = tables.map(
      ({ schema, name }, at) => `${quoteName(schema)}.${quoteName(name)} t${at}`,
    );
    return `SELECT FROM ${names.join(', ')} LIMIT 0`;
  },
};
