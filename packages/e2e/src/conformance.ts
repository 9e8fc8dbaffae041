import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { startPostgres } from '@shardloom/testkit';
import { chinook } from './conformance/chinook.ts';
import type { Suite } from './conformance/suite.ts';

const suites: readonly Suite[] = [chinook];

const [argument] = process.argv.slice(2);
// npm runs scripts from the root, but a relative path is meant from where the user stands.
const corpora = resolve(process.env.INIT_CWD ?? '.', argument ?? '');
if (argument === undefined || !existsSync(corpora)) {
  console.error('Usage: npm run conformance -- DIR, where DIR is the folder of public corpora.');
  process.exit(2);
}

const server = await startPostgres();
const table: Record<string, Record<string, number>> = {};
for (const suite of suites) {
  for (const { group, matched, refused, failures } of await suite.run(corpora, server)) {
    table[`${suite.name}: ${group}`] = { matched, refused, failed: failures.length };
    for (const failure of failures) console.error(`FAILED ${failure}`);
    if (failures.length > 0) process.exitCode = 1;
  }
}
await server.stop();
console.table(table);
