import type { Copy } from '@shardloom/ast';
import type {
  Diagnostic,
  LoadRow,
  LoadSink,
  RouteUnit,
  StatementText,
  TableColumn,
} from '@shardloom/spi';
import { cancelled, Refusal, required, SqlError } from '@shardloom/spi';
import type { DataPlan } from '../compile/data-plan.ts';
import type { Client } from '../session/client.ts';
import { restater } from './diagnostics.ts';
import { StatementValues } from './text.ts';
import { showSql } from './units.ts';

export interface SplitLoad {
  readonly data: DataPlan;
  readonly copy: Copy;
  readonly text: StatementText;
  readonly columns: readonly TableColumn[];
  readonly keys: readonly string[];
}

interface Bucket {
  readonly unit: RouteUnit;
  readonly rows: LoadRow[];
}

/** Small enough that waiting rows die young; large enough that a statement's cost is lost in it. */
const rowsPerUnit = 2048;
const bytesHeld = 8 * 2 ** 20;

/**
 * A connection loads one table at a time, and a source may hold several shards. So rows are sorted
 * into buckets, and each round sends every bucket as a statement of its own while the next fills.
 */
export function splitLoad(
  client: Client,
  { data, copy, text, columns, keys }: SplitLoad,
): LoadSink {
  const { database, lease, transaction } = client;
  const { catalog } = data;
  const { template } = data.variant({ units: 'one', fixClock: false }, text);
  const wanted = columns.flatMap(({ name }, index) =>
    keys.includes(name.toLowerCase()) ? [index] : [],
  );
  const splitter = database.dialect.bulk.splitter(copy, columns, wanted);
  transaction.ensure();
  const values = new StatementValues(client, text);

  let buckets = new Map<object, Bucket>();
  let held = { rows: 0, bytes: 0 };
  let sending: Promise<void> = Promise.resolve();
  let loaded = 0;

  function unitOf(row: LoadRow): RouteUnit {
    values.parameters = row.fields;
    try {
      return required(data.route([], values)[0], 'the unit of a row');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new SqlError({ ...error.diagnostic, context: `line ${row.line} of the data` });
    }
  }

  function sort(rows: readonly LoadRow[]): void {
    for (const row of rows) {
      const unit = unitOf(row);
      // Decorators may make a new unit each time, but its node is the catalog's own object.
      const node = unit.nodes[0] ?? unit;
      const bucket = buckets.get(node);
      if (bucket) bucket.rows.push(row);
      else buckets.set(node, { unit, rows: [row] });
      held.bytes += row.bytes.length;
    }
    held.rows += rows.length;
  }

  async function send({ unit, rows }: Bucket): Promise<void> {
    const { sql } = template(unit, 0, values);
    showSql(client, text.sql, [{ unit, sql }]);
    const inLogicalNames = restater(catalog, text.sql, sql);
    const restate = ({ context, ...rest }: Diagnostic): Diagnostic =>
      inLogicalNames(
        context === undefined ? rest : { ...rest, context: splitter.relocate(context, rows) },
      );
    const sink = lease.load(unit.dataSource, { sql, restate, onNotice: client.notify });
    await sink.write(splitter.frame(rows));
    const completion = await sink.end();
    loaded += completion.rows ?? 0;
  }

  async function startRound(): Promise<void> {
    const round = [...buckets.values()];
    buckets = new Map();
    held = { rows: 0, bytes: 0 };
    await sending;
    if (client.cancelled) throw cancelled();
    const dataSources = [...new Set(round.map(({ unit }) => unit.dataSource))];
    await lease.connect(dataSources);
    const inTurn = async (dataSource: string): Promise<void> => {
      for (const bucket of round) if (bucket.unit.dataSource === dataSource) await send(bucket);
    };
    // No source may still be sending when a failure is reported and the rollback begins.
    sending = Promise.allSettled(dataSources.map(inTurn)).then((outcomes) => {
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    });
    // The next round, or the end, is what reports it.
    sending.catch(() => undefined);
  }

  const quiet = (): Promise<void> => sending.catch(() => undefined);
  async function guarded(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      await quiet();
      throw error;
    }
  }

  return {
    write: (chunk) =>
      guarded(async () => {
        sort(splitter.push(chunk));
        if (held.bytes >= bytesHeld || held.rows >= rowsPerUnit * Math.max(buckets.size, 1))
          await startRound();
      }),
    async end() {
      await guarded(async () => {
        sort(splitter.end());
        await startRound();
        await sending;
      });
      return { kind: 'done', command: 'COPY', rows: loaded };
    },
    abort: quiet,
  };
}
