import type { Copy } from '@shardloom/ast';
import type { Completion, ExecuteOptions, LoadSink, Outcome, StatementText } from '@shardloom/spi';
import { required, SqlError } from '@shardloom/spi';
import type { DataPlan } from '../compile/data-plan.ts';
import type { Client } from '../session/client.ts';
import { routeData } from './route.ts';
import { restater } from './diagnostics.ts';
import { splitLoad } from './split-load.ts';
import { showSql } from './units.ts';

/** Starts a statement whose rows the client sends afterwards. */
export async function runLoad(
  client: Client,
  data: DataPlan,
  copy: Copy,
  text: StatementText,
  options: ExecuteOptions,
): Promise<Outcome> {
  const { table } = required(data.statement.target, 'the table of a load');
  const names = required(data.statement.insert, 'the columns of a load').columns;
  const shape = client.database.dialect.bulk.shape(copy, names.length);

  let sink: LoadSink;
  if (table.placement.kind === 'partitioned') {
    const columns = names.map((name) => {
      const column = table.columns.find((candidate) => candidate.name === name);
      if (column) return column;
      throw new SqlError({
        code: '42703',
        message: `column "${name}" of relation "${table.name}" does not exist`,
      });
    });
    sink = splitLoad(client, { data, copy, text, columns, keys: table.placement.keys });
  } else {
    sink = await wholeLoad(client, data, text, options);
  }

  async function end(): Promise<Completion> {
    const completion = await sink.end();
    if (!options.more) await client.transaction.settle();
    return completion;
  }
  return {
    kind: 'load',
    shape,
    sink: { write: (chunk) => sink.write(chunk), abort: (why) => sink.abort(why), end },
  };
}

/** Every unit gets all of the data, as it comes. */
async function wholeLoad(
  client: Client,
  data: DataPlan,
  text: StatementText,
  options: ExecuteOptions,
): Promise<LoadSink> {
  const { lease, transaction, notify } = client;
  const { catalog } = data;
  const { physical } = await routeData(client, data, text, options);
  showSql(client, text.sql, physical);
  if (physical.length > 1) transaction.ensure();
  await lease.connect(physical.map(({ unit }) => unit.dataSource));

  const sinks = physical.map(({ unit, sql }, ordinal) => {
    const onNotice = ordinal === 0 ? notify : undefined;
    return lease.load(unit.dataSource, {
      sql,
      restate: restater(catalog, text.sql, sql),
      onNotice,
    });
  });
  const each = <Result>(act: (sink: LoadSink) => Promise<Result>): Promise<Result[]> =>
    Promise.all(sinks.map(act));
  return {
    async write(chunk) {
      await each((sink) => sink.write(chunk));
    },
    async abort(reason) {
      await each((sink) => sink.abort(reason));
    },
    end: async () => required((await each((sink) => sink.end()))[0], 'a completion'),
  };
}
