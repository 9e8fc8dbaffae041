import type { Copy } from '@shardloom/ast';
import type {
  Completion,
  Diagnostic,
  ExecuteOptions,
  LoadSink,
  Outcome,
  StatementText,
  TableColumn,
} from '@shardloom/spi';
import { required, SqlError } from '@shardloom/spi';
import type { DataPlan } from '../compile/data-plan.ts';
import type { Client } from '../session/client.ts';
import { splitLoad } from './split-load.ts';
import { provideVariables } from './variables.ts';
import { wholeLoad } from './whole-load.ts';

export interface Load {
  readonly data: DataPlan;
  readonly copy: Copy;
  readonly text: StatementText;
  readonly options: Pick<ExecuteOptions, 'facts'>;
  /** Puts the client's line numbers in what is said of the data, if this is only a part of it. */
  readonly relocate: (diagnostic: Diagnostic) => Diagnostic;
  readonly skippedLines: number;
  /**
   * The columns loaded, in order, with gaps for variables. Empty for an undistributed table, whose
   * data is never read.
   */
  readonly columns: readonly (TableColumn | undefined)[];
}

/** Where one batch of a load stands in the client's data. */
export type LoadPart = Pick<Load, 'relocate' | 'skippedLines'>;

/** Starts a statement whose rows the client sends afterwards. */
export async function runLoad(
  client: Client,
  data: DataPlan,
  copy: Copy,
  text: StatementText,
  {
    more,
    facts,
    relocate = (diagnostic) => diagnostic,
    skippedLines = 0,
  }: ExecuteOptions & Partial<LoadPart>,
): Promise<Outcome & { kind: 'load' }> {
  const { placement } = required(data.statement.target, 'the table of a load').table;
  const { length } = required(data.statement.insert, 'the columns of a load').columns;
  const shape = client.database.dialect.bulk.shape(copy, length);
  const columns = placement.kind === 'whole' ? [] : loadedColumns(data);

  await provideVariables(client, data.effects?.variables);
  const load = { data, copy, text, columns, relocate, skippedLines, options: { facts } };
  const sink: LoadSink =
    placement.kind === 'partitioned'
      ? await splitLoad(client, load, placement.keys)
      : await wholeLoad(client, load);
  async function end(): Promise<Completion> {
    const completion = await sink.end();
    if (!more) await client.transaction.settle();
    return completion;
  }
  return { kind: 'load', shape, sink: { ...sink, end } };
}

export function loadedColumns({
  statement: { target, insert },
}: Pick<DataPlan, 'statement'>): Load['columns'] {
  const { table } = required(target, 'the table of a load');
  return required(insert, 'the columns of a load').columns.map((name) => {
    const column = table.columns.find((candidate) => candidate.name === name);
    if (column !== undefined || name.startsWith('@')) return column;
    const message = `column "${name}" of relation "${table.name}" does not exist`;
    throw new SqlError({ code: '42703', message });
  });
}
