import type { LoadRow, LoadSink } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import type { Client } from '../session/client.ts';
import { restater } from './diagnostics.ts';
import type { Load } from './load.ts';
import { routeData } from './route.ts';
import { StatementValues } from './text.ts';
import { showSql } from './units.ts';
import { watchVariables } from './variables.ts';

/** Every unit gets all of the data, as it comes. */
export async function wholeLoad(
  client: Client,
  { data, copy, text, columns, options, relocate }: Load,
): Promise<LoadSink> {
  const { database, lease, transaction, notify } = client;
  const { physical, plan } = await routeData(client, data, text, options);
  // The data is opened only if the plan has something to check in each row.
  const splitter =
    plan.check &&
    database.dialect.bulk.splitter(
      copy,
      columns,
      [...columns.keys()],
      client.settings.state.current,
      database.executor.serverSettings,
    );
  function check(rows: readonly LoadRow[] = []): void {
    for (const { fields } of rows)
      plan.check?.(new StatementValues(client, text, { parameters: fields }));
  }

  showSql(client, text, physical);
  if (physical.length > 1) await transaction.atomically();
  const dataSources = physical.map(({ unit }) => unit.dataSource);
  await lease.connect(dataSources);
  const variables = data.effects?.variables;
  const takeOver = variables && watchVariables(client, variables, dataSources);
  const sinks = physical.map(({ unit, sql }, ordinal) => {
    const restate = restater(client, data.catalog, text.sql, { unit, sql });
    return lease.load(unit.dataSource, {
      sql,
      restate: (diagnostic) => restate(relocate(diagnostic)),
      onNotice: ordinal === 0 ? notify : undefined,
    });
  });

  return {
    async write(chunk) {
      check(splitter?.push(chunk));
      await Promise.all(sinks.map((sink) => sink.write(chunk)));
    },
    async end() {
      check(splitter?.end());
      const [first] = await Promise.all(sinks.map((sink) => sink.end()));
      const completion = required(first, 'a completion');
      return takeOver?.(completion) ?? completion;
    },
    async abort(reason) {
      await Promise.all(sinks.map((sink) => sink.abort(reason)));
    },
  };
}
