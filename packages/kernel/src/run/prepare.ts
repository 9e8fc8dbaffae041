import { findAll } from '@shardloom/ast';
import type { Description, Prepared, StatementText } from '@shardloom/spi';
import { cached } from '../compile/compile.ts';
import type { Compiled, Elsewhere } from '../compile/compiled.ts';
import { hintedSource } from '../compile/direct.ts';
import type { Client } from '../session/client.ts';
import { describeTranslated } from '../translate/run.ts';
import { describeData, describeOn } from './describe.ts';
import { previewQuery } from './preview.ts';
import { compileChecked } from './second-opinion.ts';
import { scan } from './text.ts';

export async function prepare(
  client: Client,
  compiled: Compiled,
  statement: StatementText,
  types: readonly number[],
): Promise<Prepared> {
  const description = await describe(client, compiled, statement, types);
  // The client may think for a long time before it binds.
  client.lease.release();
  return { ...description, statement };
}

/** Shells let the home server say what the types are, before any value says where the rows are. */
async function describe(
  client: Client,
  compiled: Compiled | Elsewhere,
  text: StatementText,
  types: readonly number[],
): Promise<Description> {
  const { database, transaction, settings } = client;
  if (compiled.kind !== 'transaction' && compiled.kind !== 'empty') transaction.requireUsable();
  switch (compiled.kind) {
    case 'empty':
    case 'transaction':
    case 'set':
    case 'elsewhere':
      return { parameterTypes: types, columns: undefined };
    case 'connection':
      return {
        parameterTypes: findAll(compiled.ast, 'parameter').map(() => 0),
        columns: undefined,
      };
    case 'cursor': {
      if (!database.translates) return describeOn(client, database.home, text, types);
      const { parameterTypes } = await describeInner(client, compiled.sql, types);
      return { parameterTypes, columns: undefined };
    }
    case 'translated':
      return describeTranslated(client, compiled.plan, text, types, (...stored) =>
        describe(client, ...stored),
      );
    case 'command': {
      const { ast } = compiled;
      const fetches = ast.kind === 'cursorCommand' && ast.command === 'fetch';
      const cursor = fetches ? transaction.cursors.named(ast.name?.name) : undefined;
      if (cursor) return { parameterTypes: types, columns: cursor.columns };
      return describeOn(client, hintedSource(text) ?? database.home, text, types);
    }
    case 'data':
      return describeData(client, compiled.plan, text, types);
    case 'preview': {
      const { parameterTypes } = await describeInner(client, compiled.sql, types);
      const { columns } = await describeOn(
        client,
        database.home,
        scan(settings.parser, previewQuery(client, [])),
        [],
      );
      return { parameterTypes, columns };
    }
  }
}

async function describeInner(
  client: Client,
  sql: string,
  types: readonly number[],
): Promise<Description> {
  const text = scan(client.settings.parser, sql);
  return describe(
    client,
    cached(client, text) ?? (await compileChecked(client, text)),
    text,
    types,
  );
}
