import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openOracle, runTool } from '@shardloom/testkit';
import { deploy } from '../deployment.ts';
import { broadcastTables, chinookGroups } from './chinook-statements.ts';
import { compareGroup, type Suite, type Tally } from './suite.ts';

const table = (name: string): string => `
      ${name}:
        actualDataSources: ds_0,ds_1
        shardingStrategy: { standard: { shardingColumn: invoice_id, shardingAlgorithmName: mod4 } }`;

const rules = `
  - !SHARDING
    autoTables: ${table('invoice')}${table('invoice_line')}
    bindingTables: ['invoice, invoice_line']
    shardingAlgorithms:
      mod4: { type: MOD, props: { sharding-count: 4 } }
  - !BROADCAST
    tables: [${broadcastTables.join(', ')}]
`;

export const chinook: Suite = {
  name: 'Chinook',
  async run(corpora, server) {
    const script = await readFile(join(corpora, 'chinook/Chinook_PostgreSql.sql'), 'utf8');
    const input = script.replace(/^(DROP DATABASE|CREATE DATABASE|\\c) .*$/gm, '');
    const deployment = await deploy(server, { rules, props: { 'strict-schema': false } });
    try {
      for (const endpoint of [deployment.subject, deployment.reference]) {
        const { status, stderr } = await runTool(
          'psql',
          endpoint,
          ['-q', '-v', 'ON_ERROR_STOP=1'],
          { input },
        );
        if (status !== 0)
          throw new Error(`Chinook did not load into ${endpoint.database}:\n${stderr}`);
      }
      const oracle = await openOracle(deployment);
      const tallies: Tally[] = [];
      for (const group of chinookGroups) tallies.push(await compareGroup(oracle, group));
      await oracle.close();
      return tallies;
    } finally {
      await deployment.stop();
    }
  },
};
