import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runMariadb, runTool, type Endpoint, type ToolResult } from '@shardloom/testkit';
import { deployOn } from '../deployment.ts';
import { openJudge } from '../judge.ts';
import { mysqlEdition } from './chinook-mysql.ts';
import { postgresqlEdition } from './chinook-postgresql.ts';
import { rulesOf } from './edition.ts';
import { compareGroup } from './groups.ts';
import type { Suite, Tally, Target } from './suite.ts';

export const chinook: Suite = {
  name: 'chinook',
  async *run(corpora, targets) {
    for (const target of targets) yield* runOn(corpora, target);
  },
};

async function* runOn(corpora: string, { engine, server }: Target): AsyncGenerator<Tally> {
  const { name, protocol } = engine;
  const edition = name === 'postgresql' ? postgresqlEdition : mysqlEdition(name);
  // The dialect's command-line client stops at the first error.
  const load = (to: Endpoint, input: string): Promise<ToolResult> =>
    protocol === 'postgresql'
      ? runTool('psql', to, ['-q', '-v', 'ON_ERROR_STOP=1'], { input })
      : runMariadb(to, [], { input });
  const script = await readFile(join(corpora, 'chinook', edition.script), 'utf8');
  const input = script.replace(/^(DROP DATABASE|CREATE DATABASE|USE|\\c) .*$/gm, '');
  const rules = rulesOf(edition);
  const deployment = await deployOn(protocol, [server], {
    rules,
    props: { 'strict-schema': false },
  });
  try {
    for (const endpoint of [deployment.subject, deployment.reference]) {
      const { status, stderr } = await load(endpoint, input);
      if (status !== 0) {
        throw new Error(`Chinook did not load into ${endpoint.database} on ${name}:\n${stderr}`);
      }
    }
    const judge = await openJudge(protocol, deployment);
    for (const group of edition.groups) {
      yield await compareGroup(judge, { ...group, name: `${name}: ${group.name}` });
    }
    await judge.close();
  } finally {
    await deployment.stop();
  }
}
