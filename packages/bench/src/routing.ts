import { deploy, type Deployment } from '@shardloom/e2e';
import type { PostgresServer } from '@shardloom/testkit';
import { recordQueries } from './recording.ts';
import { median, pgbench, type Effort } from './tools.ts';
import { cpuMicroseconds } from './usage.ts';

const sizes = [4, 64, 1024];
const by = (algorithm: string): string =>
  `{ standard: { shardingColumn: aid, shardingAlgorithmName: ${algorithm} } }`;

/** Rules that put pgbench's accounts in this many tables on two data sources. */
const layouts: Readonly<Record<string, (tables: number) => string>> = {
  INLINE: (tables) => `
  - !SHARDING
    tables:
      pgbench_accounts:
        actualDataNodes: ds_\${0..1}.pgbench_accounts_\${0..${tables / 2 - 1}}
        databaseStrategy: ${by('database')}
        tableStrategy: ${by('table')}
    shardingAlgorithms:
      database: { type: INLINE, props: { algorithm-expression: 'ds_\${aid % 2}' } }
      table: { type: INLINE, props: { algorithm-expression: 'pgbench_accounts_\${aid.intdiv(2) % ${tables / 2}}' } }`,
  MOD: (tables) => `
  - !SHARDING
    autoTables:
      pgbench_accounts: { actualDataSources: 'ds_0,ds_1', shardingStrategy: ${by('mod')} }
    shardingAlgorithms:
      mod: { type: MOD, props: { sharding-count: ${tables} } }`,
};

/** The same keys at every size, scattered so that they reach every table. */
const queries = Array.from(
  { length: 4096 },
  (_, n) => `SELECT abalance FROM pgbench_accounts WHERE aid = ${1 + ((n * 7) % 100_000)}`,
);
const passesPerRound = 40;

/** What a point query costs with few physical tables and with many. */
export async function routing(
  server: PostgresServer,
  effort: Effort,
): Promise<Record<string, object>> {
  const table: Record<string, object> = {};
  for (const [name, rulesFor] of Object.entries(layouts)) {
    const deployed: (Deployment & { readonly rules: string })[] = [];
    try {
      for (const rules of sizes.map(rulesFor))
        deployed.push({ ...(await deploy(server, { rules })), rules });
      for (const { subject } of deployed) await pgbench(subject, ['-i']);

      const replays = [];
      for (const { shards, rules } of deployed)
        replays.push(await recordQueries(shards, rules, queries));
      const replayed = await inTurn(replays, effort.rounds * passesPerRound, (replay) => {
        const start = performance.now();
        replay();
        return {
          'ns to fingerprint, route and render':
            ((performance.now() - start) * 1e6) / queries.length,
        };
      });
      const served = await inTurn(deployed, effort.rounds, async ({ subject, proxy }) => {
        const before = await cpuMicroseconds(proxy.pid);
        const report = await pgbench(subject, ['-n', '-S', '-c8', '-j2', `-T${effort.seconds}`]);
        const count = Number(/actually processed: (\d+)/.exec(report)?.[1]);
        return {
          'point selects a second': count / effort.seconds,
          "µs of the proxy's CPU for each": ((await cpuMicroseconds(proxy.pid)) - before) / count,
        };
      });
      for (const [figure, row] of [...replayed, ...served]) table[`${name}, ${figure}`] = row;
    } finally {
      await Promise.all(deployed.map((deployment) => deployment.stop()));
    }
  }
  return table;
}

type Figures = Readonly<Record<string, number>>;

/** Gives each figure's median at each size. One more round comes first, to warm up. */
async function inTurn<Subject>(
  subjects: readonly Subject[],
  rounds: number,
  measure: (subject: Subject) => Figures | Promise<Figures>,
): Promise<[string, Figures][]> {
  const runs: Figures[][] = [];
  while (runs.length <= rounds) {
    const round = [];
    for (const subject of subjects) round.push(await measure(subject));
    runs.push(round);
  }
  const middle = (figure: string, at: number): number =>
    Math.round(median(runs.slice(1).map((round) => round[at]?.[figure] ?? NaN)));
  return Object.keys(runs[0]?.[0] ?? {}).map((figure) => [
    figure,
    Object.fromEntries(sizes.map((size, at) => [`${size} tables`, middle(figure, at)])),
  ]);
}
