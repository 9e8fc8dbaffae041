import type { Copy } from '@shardloom/ast';
import type { ExecuteOptions, LoadFill, Numbered, Outcome } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { batchedLoad } from '../run/batched-load.ts';
import { loadedColumns, runLoad, type LoadPart } from '../run/load.ts';
import { StatementValues } from '../run/text.ts';
import { entangle, homeOf, rephrased, type Underway } from './home.ts';
import { reportNumbers } from './report.ts';

/** A connection that is loading can answer nothing, so each batch is filled first and then loaded. */
export async function fillLoad(statement: Underway, copy: Copy, fill: LoadFill): Promise<Outcome> {
  const { client, data, text, options } = statement;
  const { database, transaction } = client;
  const { bulk } = database.dialect;
  const columns = loadedColumns(data);
  const values = new StatementValues(client, text, options);
  const splitter = bulk.splitter(copy, columns, fill.wanted, values.settings, values.server);
  const wider = await rephrased(statement, data.respell(fill.tokens, values), {
    filled: { from: text.sql, fresh: [] },
  });
  await transaction.atomically();
  if (fill.entangled) await entangle(statement);

  let numbers: Numbered['numbers'];
  const sink = batchedLoad(splitter, {
    async change(rows) {
      const each = rows.map(({ fields }) => values.withFields(fields));
      const filled = await fill.complete(each, homeOf(statement, values));
      numbers ??= filled.numbers;
      return rows.map((row, index) =>
        splitter.extend(row, required(filled.fields[index], 'fields'), fill.types),
      );
    },
    async open({ more, relocate, skippedLines }) {
      // This load may itself be one batch of the client's.
      const outer: ExecuteOptions & Partial<LoadPart> = options;
      const { sink } = await runLoad(
        client,
        wider.data,
        wider.data.statement.ast as Copy,
        wider.text,
        {
          ...wider.options,
          more,
          skippedLines: skippedLines + (outer.skippedLines ?? 0),
          relocate: (diagnostic) => outer.relocate?.(relocate(diagnostic)) ?? relocate(diagnostic),
        },
      );
      return sink;
    },
    async finish(total) {
      const completion = await reportNumbers(statement, numbers, total);
      if (!options.more) await transaction.settle();
      return completion;
    },
  });
  return { kind: 'load', shape: bulk.shape(copy, columns.length), sink };
}
