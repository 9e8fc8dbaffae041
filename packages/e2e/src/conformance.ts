import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { startMysql, startPostgres } from '@shardloom/testkit';
import { chinook } from './conformance/chinook.ts';
import { files } from './conformance/files.ts';
import { parser } from './conformance/parser.ts';
import { sqllogictest } from './conformance/sqllogictest/suite.ts';
import type { Extent, Suite, Target } from './conformance/suite.ts';
import { tpch } from './conformance/tpch.ts';
import { chooseEngines, type Engine } from './engines.ts';

const suites: readonly Suite[] = [chinook, files, parser, sqllogictest, tpch];
const usage =
  `Usage: npm run conformance -- DIR [--all] [--suite ${suites.map(({ name }) => name).join('|')}]... ` +
  '[--flavour postgresql|mariadb|mysql]..., where DIR is the folder of public corpora.';

interface Arguments {
  readonly corpora: string;
  readonly chosen: readonly Suite[];
  readonly engines: readonly Engine[];
  readonly extent: Extent;
}

async function readArguments(): Promise<Arguments> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      all: { type: 'boolean' },
      suite: { type: 'string', multiple: true, default: suites.map(({ name }) => name) },
      flavour: { type: 'string', multiple: true },
    },
  });
  const [folder, ...more] = positionals;
  if (folder === undefined || more.length > 0) throw new Error('Give one folder.');
  // npm runs scripts from the root, but a relative path is meant from where the user stands.
  const corpora = resolve(process.env.INIT_CWD ?? '.', folder);
  if (!existsSync(corpora)) throw new Error(`There is no folder ${corpora}.`);
  const chosen = values.suite.map((wanted) => {
    const suite = suites.find(({ name }) => name === wanted);
    if (!suite) throw new Error(`There is no suite "${wanted}".`);
    return suite;
  });
  const extent = values.all ? 'all' : 'sample';
  return { corpora, chosen, extent, engines: await chooseEngines(values.flavour) };
}

const { corpora, chosen, engines, extent } = await readArguments().catch((error: unknown) => {
  console.error(`${error instanceof Error ? error.message : String(error)}\n${usage}`);
  process.exit(2);
});

if (extent === 'sample') console.log('sqllogictest and TPC-H are sampled. --all runs them whole.');
const targets = await Promise.all(
  engines.map(async (engine): Promise<Target> => {
    const { name } = engine;
    return { engine, server: await (name === 'postgresql' ? startPostgres() : startMysql(name)) };
  }),
);
for (const suite of chosen) {
  const table: Record<string, object> = {};
  for await (const { group, figures, misses, passed } of suite.run(corpora, targets, extent)) {
    table[`${suite.name}, ${group}`] = figures;
    for (const miss of misses) console.error(`${passed ? 'MISSED' : 'FAILED'} ${group}: ${miss}`);
    if (!passed) process.exitCode = 1;
  }
  console.table(table);
}
await Promise.all(targets.map(({ server }) => server.stop()));
