import type { Completion, Diagnostic, LoadRow, LoadSink, RouteUnit } from '@shardloom/spi';
import { allFinished, cancelled, Refusal, required, SqlError } from '@shardloom/spi';
import type { Client } from '../session/client.ts';
import { stopClocks } from './clock.ts';
import { restater } from './diagnostics.ts';
import type { Load } from './load.ts';
import { shellText } from './shell-text.ts';
import { addLoads } from './streams.ts';
import { StatementValues } from './text.ts';
import { showSql } from './units.ts';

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
export async function splitLoad(
  client: Client,
  { data, copy, text, columns, options, relocate, skippedLines }: Load,
  keys: readonly string[],
): Promise<LoadSink> {
  const { database, lease, transaction } = client;
  const { catalog } = data;
  const { template, plan } = data.variant({ units: 'one', fixClock: false }, text);
  const wanted = columns.flatMap((column, index) =>
    column && keys.includes(column.name.toLowerCase()) ? [index] : [],
  );
  const splitter = database.dialect.bulk.splitter(
    copy,
    columns,
    wanted,
    client.settings.state.current,
    database.executor.serverSettings,
  );
  const values = new StatementValues(client, text, options);
  const { sets = [], clears = [] } = data.effects?.variables ?? {};
  if (sets[0] !== undefined)
    throw new Refusal(
      `an assignment to ${sets[0]} in a load into several shards`,
      'Put the values in the data.',
    );
  await transaction.atomically();
  if (data.variant({ units: 'one', fixClock: true }, text).plan.fixesClock)
    await stopClocks(client, [{ dataSource: catalog.home, nodes: [] }]);

  let buckets = new Map<object, Bucket>();
  let held = { rows: 0, bytes: 0 };
  let sending: Promise<void> = Promise.resolve();
  const completions: Completion[] = [];

  /** Gives the first row that has no shard, with the reason. */
  function sort(rows: readonly LoadRow[]): { row: LoadRow; refusal: Refusal } | undefined {
    for (const row of rows) {
      values.parameters = row.fields;
      try {
        plan.check?.(values);
        const unit = required(data.route([], values)[0], 'the unit of a row');
        // Decorators may make a new unit each time, but its node is the catalog's own object.
        const node = unit.nodes[0] ?? unit;
        const bucket = buckets.get(node);
        if (bucket) bucket.rows.push(row);
        else buckets.set(node, { unit, rows: [row] });
      } catch (error) {
        if (error instanceof Refusal) return { row, refusal: error };
        throw error;
      }
    }
    held.rows += rows.length;
    return undefined;
  }

  /** A key that is no value of its type should get the server's error. Either way all is undone. */
  async function take(rows: readonly LoadRow[]): Promise<void> {
    const stray = sort(rows);
    if (!stray) return;
    await sending;
    await sendToShell([stray.row]).catch((error: unknown) => {
      if (error instanceof SqlError && error.diagnostic.code.startsWith('22')) throw error;
    });
    throw new SqlError({
      ...stray.refusal.diagnostic,
      context: `line ${stray.row.line + skippedLines} of the data`,
    });
  }

  async function sendToShell(rows: readonly LoadRow[]): Promise<void> {
    const sql = await shellText(client, text, catalog.home);
    await lease.connect([catalog.home]);
    await send({ dataSource: catalog.home, nodes: [] }, sql, rows);
  }

  async function send(unit: RouteUnit, sql: string, rows: readonly LoadRow[]): Promise<void> {
    showSql(client, text, [{ unit, sql }]);
    const inLogicalNames = restater(client, catalog, text.sql, { unit, sql });
    const restate = (diagnostic: Diagnostic): Diagnostic =>
      inLogicalNames(relocate(splitter.relocate(diagnostic, rows)));
    if (data.effects?.variables) lease.unsettle(unit.dataSource, clears);
    const sink = lease.load(unit.dataSource, { sql, restate, onNotice: client.notify });
    await sink.write(splitter.frame(rows));
    completions.push(await sink.end());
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
      for (const { unit, rows } of round) {
        if (unit.dataSource === dataSource) await send(unit, template(unit, 0, values).sql, rows);
      }
    };
    // No source may still be sending when a failure is reported and the rollback begins.
    sending = allFinished(dataSources.map(inTurn));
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
        await take(splitter.push(chunk));
        held.bytes += chunk.length;
        if (held.bytes >= bytesHeld || held.rows >= rowsPerUnit * Math.max(buckets.size, 1))
          await startRound();
      }),
    async end() {
      await guarded(async () => {
        await take(splitter.end());
        await startRound();
        await sending;
        // With no rows, no server has yet seen the statement and had its say.
        if (completions.length === 0) await sendToShell([]);
      });
      return addLoads(completions);
    },
    abort: quiet,
  };
}
