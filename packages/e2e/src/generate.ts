import { randomInt } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Finding } from '@shardloom/testkit';
import { chooseEngines, findEngines, type Engine } from './engines.ts';
import { generatedLayouts } from './generated/layouts.ts';
import { describeFinding, runGenerated } from './generated/run.ts';
import { startLogging } from './statement-log.ts';

const usage =
  'Usage: npm run generate -- [--flavour postgresql|mariadb|mysql]... [--count 10000] [--seed N] [--shrink 10] [--rules FILE] [--encrypt]';
/** Each batch has other rows, and the next layout. */
const largestBatch = 2500;

interface Options {
  /** For each engine. */
  readonly count: number;
  readonly seed: number;
  /** How many wrong queries are simplified before they are shown. */
  readonly shrink: number;
  /** More entries for the list under `rules:`, beside each layout's own. */
  readonly moreRules: string;
  readonly encrypt: boolean;
}

async function readArguments(): Promise<Options & { engines: Engine[] }> {
  const { values } = parseArgs({
    options: {
      flavour: { type: 'string', multiple: true },
      count: { type: 'string', default: '10000' },
      seed: { type: 'string', default: String(randomInt(1e9)) },
      rules: { type: 'string' },
      encrypt: { type: 'boolean', default: false },
      shrink: { type: 'string', default: '10' },
    },
  });
  const whole = (flag: 'count' | 'seed' | 'shrink', least = 0): number => {
    if (/^\d+$/.test(values[flag]) && Number(values[flag]) >= least) return Number(values[flag]);
    throw new Error(`--${flag} takes a whole number from ${least} up, not "${values[flag]}".`);
  };
  const options = { count: whole('count', 1), seed: whole('seed'), shrink: whole('shrink') };
  // npm runs scripts from the root, but a relative path is meant from where the user stands.
  const file = values.rules && resolve(process.env.INIT_CWD ?? '.', values.rules);
  const moreRules = file ? await readFile(file, 'utf8') : '';
  return {
    ...options,
    moreRules,
    encrypt: values.encrypt,
    engines: await chooseEngines(values.flavour),
  };
}

async function runOn(
  engine: Engine,
  { count, seed, shrink, moreRules, encrypt }: Options,
): Promise<object> {
  // Compiling a plan takes PostgreSQL far longer than running it on so few rows.
  const server = await engine.start(engine.name === 'postgresql' ? { jit: 'off' } : {});
  const other = (await findEngines()).find(
    ({ name, protocol }) => protocol === engine.protocol && name !== engine.name,
  );
  const rival = other && { engine: other, server: await other.start() };
  const layouts = Object.entries(generatedLayouts);
  const batch = Math.min(largestBatch, Math.ceil(count / layouts.length));
  const counts = {
    right: 0,
    invalid: 0,
    fatal: 0,
    disputed: 0,
    inexact: 0,
    refused: 0,
    wrong: 0,
  };

  async function report(finding: Finding, where: string): Promise<void> {
    // Most of what a query can do with text cannot be done with ciphertext.
    const isInexact =
      finding.kind === 'refused' && finding.explanation?.includes('encrypted column');
    counts[isInexact ? 'inexact' : finding.kind]++;
    if (isInexact || finding.kind === 'right' || finding.kind === 'invalid') return;
    const isWorthShrinking = finding.kind === 'wrong' && counts.wrong <= shrink;
    const shown = isWorthShrinking ? await finding.shrunk().catch(() => finding) : finding;
    console.error(`${finding.kind.toUpperCase()} (${where}): ${describeFinding(shown)}\n`);
  }

  const start = performance.now();
  for (let at = 0; at * batch < count; at++) {
    const [layout, rules] = layouts[at % layouts.length] ?? ['', ''];
    // Each batch has a log of its own, which keeps the scan short.
    const encryptedOn = encrypt ? await startLogging(engine) : undefined;
    const run = {
      rules,
      moreRules,
      encryptedOn,
      rival,
      seed: seed + at,
      count: Math.min(batch, count - at * batch),
    };
    const where = `${engine.name}, ${layout}, seed ${run.seed}`;
    for await (const finding of runGenerated({ engine, server }, run)) await report(finding, where);
    await encryptedOn?.stop();
    console.log(`${engine.name}: ${JSON.stringify(counts)}`);
  }
  const seconds = (performance.now() - start) / 1000;
  await Promise.all([server.stop(), rival?.server.stop()]);
  if (counts.wrong > 0) process.exitCode = 1;
  return { ...counts, 'each second': Math.round(count / seconds) };
}

const { engines, ...options } = await readArguments().catch((error: unknown) => {
  console.error(`${error instanceof Error ? error.message : String(error)}\n${usage}`);
  process.exit(2);
});
console.log(`${options.count} queries on each server, seed ${options.seed}`);
const rows = engines.map(async (engine) => [engine.name, await runOn(engine, options)] as const);
console.table(Object.fromEntries(await Promise.all(rows)));
