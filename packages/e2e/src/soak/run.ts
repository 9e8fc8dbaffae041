import { setTimeout as sleep } from 'node:timers/promises';
import { bankKeys, bankSchema } from '../bank/bank.ts';
import { preparedOn, untilSettled, untilSwept } from '../bank/leftovers.ts';
import { deployOn, type Deployment, type Instance } from '../deployment.ts';
import { queryOnce, type Engine } from '../engines.ts';
import { spreadRules } from '../rules.ts';
import { audit } from './audit.ts';
import { seededDice, type Dice } from './dice.ts';
import { startTraffic, type Traffic } from './traffic.ts';

export interface SoakOptions {
  readonly proxyKills: number;
  readonly serverKills: number;
  readonly clients: number;
  readonly seed: number;
  /** The `defaultType` of transactions. */
  readonly type: string;
}

export interface SoakResult {
  readonly figures: Readonly<Record<string, number>>;
  readonly breaches: readonly string[];
}

type Server = Awaited<ReturnType<Engine['start']>>;
type Victim = 'proxy' | 'server' | 'both';

const accounts = 300;
const limitMs = 30_000;
const commitsBetweenKills = 20;

/** Runs transfers over three servers while they and the proxy are killed, then checks the books. */
export async function soak(engine: Engine, options: SoakOptions): Promise<SoakResult> {
  const servers = await Promise.all([engine.start(), engine.start(), engine.start()]);
  const deployment = await deployOn(engine.protocol, servers, {
    rules: spreadRules(bankKeys, servers.length),
    sources: servers.length,
    global: { transaction: { defaultType: options.type } },
  });
  try {
    await queryOnce(engine, deployment.subject, ...bankSchema([...Array(accounts).keys()]));
    return await runOn(engine, servers, deployment, options);
  } finally {
    await deployment.stop();
    await Promise.all(servers.map((server) => server.kill()));
  }
}

async function runOn(
  engine: Engine,
  servers: readonly Server[],
  deployment: Deployment,
  options: SoakOptions,
): Promise<SoakResult> {
  const { shards } = deployment;
  const dice = seededDice(`${options.seed}/kills`);
  const started = performance.now();
  let instance: Instance = deployment;
  const traffic = startTraffic(engine, { ...options, accounts, subject: () => instance.subject });
  const orphans = new Set<string>();
  const breaches: string[] = [];

  const victims = planKills(options, dice);
  for (const [index, victim] of victims.entries()) {
    if (!(await makesProgress(traffic))) {
      breaches.push(`transfers stalled after ${index} kills. Last error: ${traffic.lastError()}`);
      break;
    }
    await sleep(dice(300));
    const server = victim === 'proxy' ? undefined : servers[dice(servers.length)];
    await server?.kill();
    if (server) await sleep(dice(300));
    if (victim !== 'server' && (await instance.proxy.stop('SIGKILL')) !== null) {
      breaches.push(`the proxy ended by itself:\n${instance.proxy.output()}`);
    }
    // The last kill's leftovers are cleared with no traffic to help or to hide them.
    if (index === victims.length - 1) void traffic.stop();
    await server?.restart();
    if (victim === 'server') continue;
    for (const id of await preparedOn(engine, shards)) orphans.add(id);
    instance = await deployment.startProxy();
  }

  const restarted = performance.now();
  const remainingMs = (): number => restarted + limitMs - performance.now();
  const hung = await Promise.race([
    traffic.stop().then(() => false),
    sleep(limitMs, true, { ref: false }),
  ]);
  if (hung) breaches.push('a client never had its answer');
  const left = await untilSettled(engine, shards, remainingMs());
  const settled = performance.now();
  const undeleted = options.type === 'XA' ? await untilSwept(engine, shards, remainingMs()) : [];
  const remaining = new Set(await preparedOn(engine, shards));

  return {
    figures: {
      commits: traffic.counts.acknowledged,
      refused: traffic.counts.refused,
      'said to be unknown': traffic.counts.unknown,
      'COMMIT unanswered': traffic.counts.lost,
      'branches of dead proxies recovered': [...orphans].filter((id) => !remaining.has(id)).length,
      'ms to settle': Math.round(settled - restarted),
      'seconds in all': Math.round((performance.now() - started) / 1000),
    },
    breaches: [
      ...breaches,
      ...(await audit(engine, shards, traffic.attempts)),
      ...left,
      ...undeleted,
    ],
  };
}

/** Half of the servers' deaths take the proxy too, so that it cannot finish what they interrupt. */
function planKills({ proxyKills, serverKills }: SoakOptions, dice: Dice): Victim[] {
  const both = Math.min(proxyKills, Math.floor(serverKills / 2));
  const plan: Victim[] = [];
  const add = (victim: Victim, count: number): void => {
    for (let n = 0; n < count; n++) plan.splice(dice(plan.length + 1), 0, victim);
  };
  add('proxy', proxyKills - both);
  add('server', serverKills - both);
  add('both', both);
  return plan;
}

/** A kill proves something only while commits are flowing. */
async function makesProgress({ counts }: Traffic): Promise<boolean> {
  const wanted = counts.acknowledged + commitsBetweenKills;
  const deadline = performance.now() + limitMs;
  while (counts.acknowledged < wanted && performance.now() < deadline) await sleep(20);
  return counts.acknowledged >= wanted;
}
