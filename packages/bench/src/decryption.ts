import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deploy, fourShards, type Deployment } from '@shardloom/e2e';
import type { PostgresServer } from '@shardloom/testkit';
import { median, pgbench } from './tools.ts';

const rows = 100_000;
const warmUpSeconds = 8;
const key = Buffer.alloc(32, 7).toString('base64');
const sharding = fourShards([{ name: 't_user', column: 'id' }]);

const ciphers = {
  AES: { type: 'AES', props: { 'aes-key-value': key } },
  AES_GCM: { type: 'AES_GCM', props: { 'key-id': 'a', 'key.a': key } },
};

const encrypting = (encryptor: object): string => `${sharding}
  - !ENCRYPT
    tables:
      t_user: { columns: { phone: { cipher: { name: phone_cipher, encryptorName: it } } } }
    encryptors: { it: ${JSON.stringify(encryptor)} }
`;

const inserts = Array.from({ length: rows / 1000 }, (_, batch) => {
  const ids = Array.from({ length: 1000 }, (_, at) => batch * 1000 + at);
  return `INSERT INTO t_user VALUES ${ids.map((id) => `(${id}, '${13e9 + id}')`).join()};`;
});

const scripts = {
  load: ['CREATE TABLE t_user (id int PRIMARY KEY, phone varchar(20));', ...inserts].join('\n'),
  select: `\\set id random(0, ${rows - 1})\nSELECT phone FROM t_user WHERE id = :id;`,
};

/** Point selects that decrypt one column, in turn with the same through a proxy that has no such rule. */
export async function decryption(
  server: PostgresServer,
  { rounds, seconds }: { readonly rounds: number; readonly seconds: number },
): Promise<Record<string, object>> {
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-bench-'));
  for (const [name, text] of Object.entries(scripts)) await writeFile(join(folder, name), text);
  const deployments: Deployment[] = [];
  async function start(rules: string): Promise<Deployment> {
    const deployment = await deploy(server, { rules });
    deployments.push(deployment);
    await pgbench(deployment.subject, ['-n', '-t1', '-f', join(folder, 'load')]);
    return deployment;
  }
  async function throughput(
    { subject }: Deployment,
    mode: string,
    duration = seconds,
  ): Promise<number> {
    const args = ['-n', '-c8', '-j2', `-T${duration}`, `-M${mode}`, '-f', join(folder, 'select')];
    return Number(/^tps = ([\d.]+)/m.exec(await pgbench(subject, args))?.[1]);
  }

  const table: Record<string, object> = {};
  try {
    const plain = await start(sharding);
    for (const [name, encryptor] of Object.entries(ciphers)) {
      const encrypted = await start(encrypting(encryptor));
      for (const mode of ['simple', 'prepared']) {
        for (const each of [plain, encrypted]) await throughput(each, mode, warmUpSeconds);
        const runs: [number, number][] = [];
        while (runs.length < rounds)
          runs.push([await throughput(plain, mode), await throughput(encrypted, mode)]);
        const ratios = runs.map(([without, within]) => within / without);
        table[`${name}, ${mode}`] = {
          'plain/s': Math.round(median(runs.map(([without]) => without))),
          'decrypting/s': Math.round(median(runs.map(([, within]) => within))),
          ratio: Number(median(ratios).toFixed(2)),
          range: `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`,
        };
      }
    }
    return table;
  } finally {
    await Promise.all(deployments.map((deployment) => deployment.stop()));
    await rm(folder, { recursive: true });
  }
}
