import { setTimeout as sleep } from 'node:timers/promises';
import { deployOn, queryOnce, type Engine } from '@shardloom/e2e';
import { median, rounded } from '../tools.ts';
import { familyCpuMicroseconds, familyMegabytes } from '../usage.ts';
import { postgresFdw, spider } from './coordinators.ts';
import type { Run } from './generators.ts';
import { pgbouncer } from './pgbouncer.ts';
import { create, fill, rulesFor, tablesFor } from './tables.ts';
import { bareRelay, type Site, type Tier } from './tiers.ts';
import { worksFor, type Work } from './works.ts';

export interface Comparison {
  readonly rounds: number;
  readonly seconds: number;
  /** Only the works whose names start with one of these. */
  readonly work?: readonly string[] | undefined;
  /** False leaves only Shardloom and the plain database. */
  readonly peers: boolean;
}

export interface Figures {
  readonly server: string;
  readonly work: string;
  readonly tier: string;
  readonly 'each second': number;
  readonly ratio: number;
  readonly range: string;
  readonly 'p99, ms': number;
  readonly 'CPU, µs': number;
  readonly MB: number;
}

interface Measured extends Run {
  readonly cpu: number;
  readonly megabytes: number;
}

const peersOf: Record<Engine['name'], Record<string, (site: Site) => Promise<Tier>>> = {
  postgresql: { postgres_fdw: postgresFdw, PgBouncer: pgbouncer, 'Node relay': bareRelay },
  mariadb: { Spider: spider, 'Node relay': bareRelay },
  mysql: { 'Node relay': bareRelay },
};

const serverSettings = {
  postgresql: { shared_buffers: '512MB', max_wal_size: '4GB', autovacuum: 'off' },
  mysql: { innodb_buffer_pool_size: '512M' },
};

/** V8 optimizes on another thread, which gets little time on busy cores. */
const warmUpSeconds = 4;

/** Runs each work on one plain database, through Shardloom, and through its peers. */
export async function compare(engine: Engine, options: Comparison): Promise<Figures[]> {
  const server = await engine.start(serverSettings[engine.protocol]);
  const tables = tablesFor(engine);
  const deployment = await deployOn(engine.protocol, [server], { rules: rulesFor(tables) });
  const { reference, subject, proxy, shards } = deployment;
  const tiers = new Map<string, Tier>([
    ['direct', { endpoint: reference }],
    ['Shardloom', { endpoint: subject, pid: proxy.pid }],
  ]);
  try {
    for (const { endpoint } of tiers.values())
      await queryOnce(engine, endpoint, ...tables.flatMap((table) => create(table)));
    for (const [name, start] of Object.entries(options.peers ? peersOf[engine.name] : {}))
      tiers.set(name, await start({ engine, deployment, tables }));
    for (const { endpoint, passes } of tiers.values())
      for (const table of passes ? [] : tables) await fill(engine, endpoint, table);
    for (const database of engine.protocol === 'postgresql' ? [reference, ...shards] : [])
      await queryOnce(engine, database, 'VACUUM ANALYZE');

    const figures: Figures[] = [];
    for (const work of worksFor(engine)) {
      if (options.work?.some((start) => work.name.startsWith(start)) === false) continue;
      // What only passes bytes on shows the price of a hop, which matters for short statements.
      const isShort = /^(point|read-write)/.test(work.name);
      const taking = [...tiers].filter(([, { passes }]) => isShort || !passes);
      figures.push(...(await inTurn(engine, work, taking, options)));
    }
    return figures;
  } finally {
    for (const tier of tiers.values()) await tier.stop?.();
    await deployment.stop();
    await server.kill();
  }
}

/** Each round gives its own ratios, so that whatever else the machine does weighs on all. */
async function inTurn(
  engine: Engine,
  work: Work,
  tiers: readonly (readonly [string, Tier])[],
  { rounds, seconds }: Comparison,
): Promise<Figures[]> {
  for (const [name, tier] of tiers)
    await measure(engine, work, tier, name === 'Shardloom' && work.clients > 1 ? warmUpSeconds : 1);
  const entries = tiers.map(([name, tier]) => ({ name, tier, runs: [] as Measured[] }));
  for (let round = 0; round < rounds; round++)
    for (const { tier, runs } of entries) runs.push(await measure(engine, work, tier, seconds));

  const direct = entries[0]?.runs ?? [];
  return entries.map(({ name, runs }) => {
    const middle = (field: keyof Measured): number => median(runs.map((run) => run[field]));
    const ratios = runs.map(({ perSecond }, at) => perSecond / (direct[at]?.perSecond ?? NaN));
    return {
      server: engine.name,
      work: work.name,
      tier: name,
      'each second': rounded(middle('perSecond')),
      ratio: Number(median(ratios).toFixed(2)),
      range: `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`,
      'p99, ms': rounded(middle('p99Ms')),
      'CPU, µs': rounded(middle('cpu')),
      MB: Math.round(middle('megabytes')),
    };
  });
}

async function measure(
  engine: Engine,
  { generate, clients, reset }: Work,
  { endpoint, pid }: Tier,
  seconds: number,
): Promise<Measured> {
  if (reset) await queryOnce(engine, endpoint, reset);
  const running = (): Promise<Run> => generate(endpoint, { clients, seconds });
  if (pid === undefined) return { ...(await running()), cpu: 0, megabytes: 0 };
  const before = await familyCpuMicroseconds(pid);
  // A coordinator's processes are gone once its clients are.
  const [run, megabytes] = await Promise.all([
    running(),
    sleep(300).then(() => familyMegabytes(pid)),
  ]);
  return { ...run, megabytes, cpu: ((await familyCpuMicroseconds(pid)) - before) / run.units };
}
