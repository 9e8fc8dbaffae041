import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { chooseEngines, type Engine } from './engines.ts';
import { soak, type SoakOptions } from './soak/run.ts';

const usage =
  'Usage: npm run soak -- [--flavour postgresql|mariadb|mysql]... [--proxy-kills 100] ' +
  '[--server-kills 20] [--clients 8] [--seed N] [--type XA|LOCAL]';
const breachesShown = 20;

async function readArguments(): Promise<{ engines: Engine[]; options: SoakOptions }> {
  const { values } = parseArgs({
    options: {
      flavour: { type: 'string', multiple: true, default: ['postgresql', 'mariadb', 'mysql'] },
      'proxy-kills': { type: 'string', default: '100' },
      'server-kills': { type: 'string', default: '20' },
      clients: { type: 'string', default: '8' },
      seed: { type: 'string', default: String(randomInt(1e9)) },
      type: { type: 'string', default: 'XA' },
    },
  });
  const whole = (flag: 'proxy-kills' | 'server-kills' | 'clients' | 'seed', least = 0): number => {
    if (/^\d+$/.test(values[flag]) && Number(values[flag]) >= least) return Number(values[flag]);
    throw new Error(`--${flag} takes a whole number from ${least} up, not "${values[flag]}".`);
  };
  const options = {
    proxyKills: whole('proxy-kills'),
    serverKills: whole('server-kills'),
    clients: whole('clients', 1),
    seed: whole('seed'),
    type: values.type,
  };
  if (options.proxyKills + options.serverKills === 0) throw new Error('Nothing is to be killed.');
  if (!['XA', 'LOCAL'].includes(options.type)) throw new Error(`No type "${options.type}".`);
  return { engines: await chooseEngines(values.flavour), options };
}

const { engines, options } = await readArguments().catch((error: unknown) => {
  console.error(`${error instanceof Error ? error.message : String(error)}\n${usage}`);
  process.exit(2);
});

const table: Record<string, Record<string, number>> = {};
for (const engine of engines) {
  console.log(
    `${engine.name}: ${options.proxyKills} kills of the proxy and ${options.serverKills} of a server, ` +
      `${options.clients} clients, ${options.type}, seed ${options.seed}`,
  );
  const { figures, breaches } = await soak(engine, options);
  for (const [figure, value] of Object.entries({ ...figures, breaches: breaches.length })) {
    (table[figure] ??= {})[engine.name] = value;
  }
  for (const breach of breaches.slice(0, breachesShown)) console.error(`FAILED ${breach}`);
  if (breaches.length > 0) process.exitCode = 1;
}
console.table(table);
