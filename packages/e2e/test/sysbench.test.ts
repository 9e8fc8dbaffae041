import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { findEngines, queryOnce } from '../src/engines.ts';
import { fourShards } from '../src/rules.ts';
import { useDeployment } from './servers.ts';

const installed = spawnSync('sysbench', ['--version']).status === 0;
if (!installed && process.env.CI === 'true') throw new Error('No sysbench found.');
if (!installed) console.warn('*** SKIPPING every test that needs sysbench. ***');

/** Enough for sysbench to send more than one INSERT. */
const size = 6000;

describe.runIf(installed).each(await findEngines())(
  'sysbench on four shards of $name',
  (engine) => {
    const it = useDeployment(engine, { rules: fourShards([{ name: 'sbtest1', column: 'id' }]) });

    async function sysbench(...args) {
      const driver = engine.protocol === 'postgresql' ? 'pgsql' : 'mysql';
      const { database: db, ...login } = it.subject;
      const flags = Object.entries({ ...login, db }).map(
        ([key, value]) => `--${driver}-${key}=${value}`,
      );
      const all = [
        'oltp_read_write',
        `--db-driver=${driver}`,
        ...flags,
        `--table-size=${size}`,
        ...args,
      ];
      return (await promisify(execFile)('sysbench', all)).stdout;
    }

    async function expectEveryIdOnItsShard() {
      for (const shard of [0, 1, 2, 3]) {
        const ids = await queryOnce(
          engine,
          it.shards[shard % 2],
          `SELECT id FROM sbtest1_${shard} ORDER BY id`,
        );
        expect(ids.flat()).toEqual(
          Array.from({ length: size / 4 }, (_, n) => 4 * n + (shard || 4)),
        );
      }
    }

    test('prepares its table with ids from 1 to n', async () => {
      await sysbench('prepare');
      await expectEveryIdOnItsShard();
    });

    test('runs oltp_read_write, which puts back each row that it deletes', async () => {
      const report = await sysbench('--threads=2', '--time=2', '--rand-type=uniform', 'run');
      expect(report).toMatch(/transactions:\s+[1-9]/);
      await expectEveryIdOnItsShard();
    });
  },
);
