import { writeFile } from 'node:fs/promises';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { chooseEngines, tpchLayouts, type Engine } from '@shardloom/e2e';
import { startPostgres, type PostgresServer } from '@shardloom/testkit';
import { Command, Option } from 'commander';
import { crowd } from './crowd.ts';
import { decryption } from './decryption.ts';
import { growth } from './growth.ts';
import { inProcess } from './in-process.ts';
import { largeCsv } from './large-csv.ts';
import { lookupJoin } from './lookup.ts';
import { parserImport } from './parser-import.ts';
import { chart } from './peers/chart.ts';
import { compare } from './peers/compare.ts';
import { routing } from './routing.ts';
import { slowClient } from './slow-client.ts';
import { startUp } from './start-up.ts';
import { telemetryCost } from './telemetry.ts';
import { tpch } from './tpch.ts';

const benchmarks = {
  peers: besidePeers,
  library: () =>
    onEach((engine) => onPostgres((server) => inProcess(engine, server, flags)), ['postgresql']),
  growth: () => onEach((engine) => growth(engine, flags.rounds)),
  routing: () => onPostgres((server) => routing(server, flags)),
  decrypt: () => onPostgres((server) => decryption(server, flags)),
  stream: () => onPostgres((server) => slowClient(server, flags.rows)),
  start: () => onPostgres((server) => startUp(server, flags.rounds)),
  parser: () => parserImport(flags.rounds),
  csv: () => largeCsv(flags.rounds),
  lookup: () =>
    onEach(async (engine) => ({
      server: engine.name,
      ...(await lookupJoin(engine, flags.rounds)),
    })),
  tpch: tpchOnEach,
  telemetry: () => onPostgres((server) => telemetryCost(server, flags)),
  crowd: () =>
    onEach(
      async (engine) => ({ server: engine.name, ...(await crowd(engine, flags)) }),
      flags.flavour ?? ['postgresql'],
    ),
};
const names = Object.keys(benchmarks);
const layouts = Object.keys(tpchLayouts);

interface Flags {
  readonly only?: string[];
  readonly rounds: number;
  readonly seconds: number;
  readonly rows: number;
  readonly minutes: number;
  readonly rate: number;
  readonly baseline?: string;
  readonly corpora?: string;
  readonly flavour?: string[];
  readonly layout: string[];
  readonly work?: string[];
  readonly peers: boolean;
  readonly chart?: string;
}

const command = new Command('bench')
  .addOption(new Option('--only <names...>', 'run just these benchmarks').choices(names))
  .option('--rounds <count>', 'how often each measurement is taken', Number, 5)
  .option('--seconds <count>', 'the length of each timed run', Number, 2)
  .option('--work <names...>', 'beside the peers, only the works whose names start so')
  .option('--no-peers', 'leave out all but Shardloom and the plain database')
  .option('--chart <file>', 'draw the comparison with the peers, as SVG')
  .option('--rows <count>', 'rows to stream', Number, 5_000_000)
  .option('--minutes <count>', 'the length of the crowd benchmark', Number, 10)
  .option('--rate <count>', "the crowd's actions a second, between its rushes", Number, 300)
  .option('--baseline <file>', "another build's bin.js, for the telemetry benchmark")
  .option('--corpora <folder>', 'the public corpora, which TPC-H needs')
  .addOption(
    new Option('--flavour <names...>', 'the servers, where there is a choice').choices([
      'postgresql',
      'mariadb',
      'mysql',
    ]),
  )
  .addOption(new Option('--layout <names...>', 'for TPC-H').choices(layouts).default(layouts))
  .parse();
const flags = command.opts<Flags>();
const chosen = flags.only ?? names.filter((name) => name !== 'tpch' || flags.corpora !== undefined);

/** npm runs scripts from the root, but a relative path is meant from where the user stands. */
function fromUser(path: string): string {
  return resolve(process.env.INIT_CWD ?? '.', path);
}

async function onEach<Row>(
  run: (engine: Engine) => Promise<Row | Row[]>,
  flavours = flags.flavour,
): Promise<Row[]> {
  let rows: Row[] = [];
  for (const engine of await chooseEngines(flavours)) rows = rows.concat(await run(engine));
  return rows;
}

async function besidePeers(): Promise<object> {
  const figures = await onEach((engine) => compare(engine, flags));
  if (flags.chart) await writeFile(fromUser(flags.chart), chart(figures));
  return figures;
}

async function tpchOnEach(): Promise<object> {
  const corpora = fromUser(flags.corpora ?? command.error('tpch needs --corpora.'));
  const summary = {};
  for (const engine of await chooseEngines(flags.flavour))
    Object.assign(summary, await tpch(engine, { ...flags, corpora }));
  return summary;
}

async function onPostgres(run: (server: PostgresServer) => Promise<object>): Promise<object> {
  const server = await startPostgres({
    settings: { shared_buffers: '256MB', max_connections: '200', autovacuum: 'off' },
  });
  return run(server).finally(() => server.stop());
}

console.log(
  `${availableParallelism()} cores (${cpus()[0]?.model ?? 'unknown'}), Node ${process.version}`,
);
for (const [name, run] of Object.entries(benchmarks)) {
  if (chosen.includes(name)) console.table(await run());
}
