import type { LoadRow, LoadSink } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import type { Client } from '../session/client.ts';
import { restater } from './diagnostics.ts';
import type { Load } from './load.ts';
import { routeData } from './route.ts';
import { StatementValues } from './text.ts';
import { showSql } from './units.ts';

/** Every unit gets all of the data, as it comes. */
export async function wholeLoad(
  client: Client,
  { data, copy, text, columns }: Load,
): Promise<LoadSink> {
  const { database, lease, transaction, notify } = client;
  const { physical, plan } = await routeData(client, data, text, {});
  // The data is opened only if the plan has something to check in each row.
  const splitter = plan.check && database.dialect.bulk.splitter(copy, columns, [...columns.keys()]);
  function check(rows: readonly LoadRow[] = []): void {
    for (const { fields } of rows) plan.check?.(new StatementValues(database.parser, text, fields));
  }

  showSql(client, text.sql, physical);
  if (physical.length > 1) transaction.ensure();
  await lease.connect(physical.map(({ unit }) => unit.dataSource));
  const sinks = physical.map(({ unit, sql }, ordinal) => {
    const restate = restater(data.catalog, text.sql, sql);
    return lease.load(unit.dataSource, {
      sql,
      restate,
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
      return required(first, 'a completion');
    },
    async abort(reason) {
      await Promise.all(sinks.map((sink) => sink.abort(reason)));
    },
  };
}
