import { setTimeout as sleep } from 'node:timers/promises';
import { deployOn, queryOnce, type Client, type Deployment, type Engine } from '@shardloom/e2e';
import { startCollector } from './collector.ts';
import { act, crowdRules, crowdTables, point } from './crowd-work.ts';
import { median } from './tools.ts';
import { residentMegabytes } from './usage.ts';

const [idleClients, busyClients, maxPoolSize] = [5000, 200, 20];
const maxMegabytes = 400;
/** From the middle third of the run to the last. The first is for the caches to fill. */
const maxGrowth = 1.05;
/** In the first seconds of each minute the busy clients do not pause at all. */
const rushMs = 3000;

interface Sample {
  readonly megabytes: number;
  /** To the source that has most, as its server counts them. */
  readonly connections: number;
}

interface Effort {
  readonly minutes: number;
  readonly rate: number;
}

/** Many clients over small pools, with telemetry on. Fails on any error, or if memory is not flat. */
export async function crowd(engine: Engine, effort: Effort): Promise<object> {
  const [server, collector] = await Promise.all([engine.start(), startCollector()]);
  const clients = new Set<Client>();
  let deployment: Deployment | undefined;
  try {
    const global = { telemetry: collector.telemetry(0.01) };
    const options = { rules: crowdRules, pool: { maxPoolSize }, global };
    const { subject } = (deployment = await deployOn(engine.protocol, [server], options));
    await queryOnce(engine, subject, ...crowdTables);
    while (clients.size < idleClients) {
      const joining = Array.from({ length: 50 }, () => engine.connect(subject));
      for (const client of await Promise.all(joining)) clients.add(client);
    }
    await Promise.all([...clients].map((client) => client.query(point())));

    const started = Date.now();
    const [samples, ...counts] = await Promise.all([
      watch(engine, deployment, started + 60_000 * effort.minutes),
      ...Array.from({ length: busyClients }, () => work(engine, subject, started, effort)),
    ]);
    // The idle ones must still be served.
    for (const client of clients) await client.query(point());
    const [[sum] = []] = await queryOnce(engine, subject, 'SELECT sum(balance) FROM account');
    if (Number(sum) !== 0) throw new Error(`the transfers add up to ${String(sum)}`);
    return { actions: counts.reduce((all, count) => all + count), ...judge(samples) };
  } finally {
    for (const client of clients) client.close();
    await deployment?.stop();
    await server.stop();
    collector.close();
  }
}

async function work(
  engine: Engine,
  subject: Deployment['subject'],
  started: number,
  { minutes, rate }: Effort,
): Promise<number> {
  let actions = 0;
  // Now and then it logs in anew, so that what a connection leaves behind would add up.
  while (Date.now() - started < 60_000 * minutes) {
    const client = await engine.connect(subject);
    do {
      await act(client);
      actions++;
      if ((Date.now() - started) % 60_000 > rushMs)
        await sleep((2000 * Math.random() * busyClients) / rate);
    } while (Math.random() > 0.02 && Date.now() - started < 60_000 * minutes);
    client.close();
  }
  return actions;
}

async function watch(
  engine: Engine,
  { reference, shards, proxy }: Deployment,
  until: number,
): Promise<Sample[]> {
  const [column, view] =
    engine.protocol === 'postgresql'
      ? ['datname', 'pg_stat_activity']
      : ['db', 'information_schema.processlist'];
  const names = shards.map(({ database }) => `'${database}'`).join();
  const count = `SELECT count(*) FROM ${view} WHERE ${column} IN (${names}) GROUP BY ${column}`;
  const direct = await engine.connect(reference);
  const samples: Sample[] = [];
  while (Date.now() < until) {
    const connections = Math.max(...(await direct.query(count)).map(([n]) => Number(n)));
    samples.push({ connections, megabytes: await residentMegabytes(proxy.pid) });
    await sleep(500);
  }
  direct.close();
  return samples;
}

function judge(samples: readonly Sample[]): object {
  const memory = samples.map(({ megabytes }) => megabytes);
  const parts = (count: number): number[] =>
    Array.from({ length: count }, (_, at) =>
      median(memory.slice((at * memory.length) / count, ((at + 1) * memory.length) / count)),
    );
  const [, middle = NaN, last = NaN] = parts(3);
  const peak = Math.max(...memory);
  const connections = samples.map((sample) => sample.connections);
  const figures = {
    'connections, median': median(connections),
    'connections, most': Math.max(...connections),
    'peak MB': peak,
    'MB in each tenth': parts(10).map(Math.round).join(' '),
  };
  if (peak < maxMegabytes && last <= middle * maxGrowth) return figures;
  throw new Error(`memory has grown, or reached ${maxMegabytes} MB: ${JSON.stringify(figures)}`);
}
