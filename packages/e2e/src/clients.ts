import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { layouts, type Layout } from './clients/layouts.ts';
import { programs, type Program } from './clients/programs.ts';
import { runClients, type Result } from './clients/run.ts';
import { withTables } from './clients/table.ts';
import { chooseEngines, type Engine } from './engines.ts';

const usage =
  'Usage: npm run clients -- [--flavour postgresql|mariadb|mysql]... [--client NAME]... ' +
  '[--layout tables|databases]\n' +
  '       npm run clients -- --write';
const page = join(import.meta.dirname, '../../../docs/clients.md');
const names = programs.map(({ name }) => name);

interface Choice {
  readonly engines: readonly Engine[];
  readonly chosen: readonly Program[];
  readonly layout: Layout | undefined;
  /** Only a run of everything can speak for the page. */
  readonly whole: boolean;
  readonly write: boolean;
}

async function readArguments(): Promise<Choice> {
  const { values } = parseArgs({
    options: {
      flavour: { type: 'string', multiple: true },
      client: { type: 'string', multiple: true },
      layout: { type: 'string' },
      write: { type: 'boolean', default: false },
    },
  });
  const { flavour, client, write } = values;
  const unknown = client?.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new Error(`No client "${unknown}". There are ${names.join(', ')}.`);
  const layout = Object.entries(layouts).find(([name]) => name === values.layout)?.[1];
  if (values.layout !== undefined && !layout) throw new Error(`No layout "${values.layout}".`);
  const whole = !flavour && !client && !layout;
  if (write && !whole) throw new Error('--write takes no other flag.');
  return {
    engines: await chooseEngines(flavour ?? ['postgresql', 'mariadb', 'mysql']),
    chosen: programs.filter(({ name }) => client?.includes(name) ?? true),
    layout,
    whole,
    write,
  };
}

function fail(message: string): void {
  console.error(`FAILED ${message}`);
  process.exitCode = 1;
}

const { engines, chosen, layout, whole, write } = await readArguments().catch((error: unknown) => {
  console.error(`${error instanceof Error ? error.message : String(error)}\n${usage}`);
  process.exit(2);
});

const results: Result[] = [];
for (const engine of engines) {
  const fitting = chosen.filter(({ protocols }) => protocols.includes(engine.protocol));
  if (fitting.length === 0) continue;
  await runClients(engine, fitting, layout, (result) => {
    const { client, flavour, way, steps, refusals, faults } = result;
    results.push(result);
    console.log(`${client} on ${flavour}, ${way}: ${steps.length} steps`);
    for (const [step, text] of refusals) console.log(`  ${step}: ${text}`);
    for (const fault of faults) fail(fault);
  });
}

const total = (count: (result: Result) => number): number =>
  results.reduce((sum, result) => sum + count(result), 0);
console.log(
  `${results.length} runs, ${total(({ steps }) => steps.length)} steps, ` +
    `${total(({ refusals }) => refusals.size)} refused, ${total(({ faults }) => faults.length)} faults`,
);
if (results.length === 0) fail('None of those clients speaks to those servers.');

if (whole && !process.exitCode) {
  const text = await readFile(page, 'utf8');
  const fresh = withTables(text, names, results);
  if (write) await writeFile(page, fresh);
  else if (fresh !== text) fail('docs/clients.md is stale. Run `npm run clients -- --write`.');
}
