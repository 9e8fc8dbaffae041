import { spawn } from 'node:child_process';
import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from '@shardloom/testkit';
import type { Site, Tier } from './tiers.ts';

/** It pools by session, since Debian's version cannot otherwise carry prepared statements. */
export async function pgbouncer({ deployment: { reference } }: Site): Promise<Tier> {
  const { host, port, database, user, password } = reference;
  const endpoint = { ...reference, port: await freePort() };
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-pgbouncer-'));
  await chmod(folder, 0o755);
  const file = join(folder, 'pgbouncer.ini');
  await writeFile(
    file,
    `[databases]
${database} = host=${host} port=${port} user=${user} password=${password}
[pgbouncer]
listen_addr = ${host}
listen_port = ${endpoint.port}
unix_socket_dir =
auth_type = any
log_connections = 0
log_disconnections = 0
`,
  );
  // It refuses to run as root.
  const account = process.getuid?.() === 0 ? ['--user=nobody'] : [];
  const child = spawn('/usr/sbin/pgbouncer', [...account, file]);
  await new Promise<void>((resolve, reject) => {
    let log = '';
    child.stderr.on('data', (text) => (log += String(text)).includes('process up') && resolve());
    child.on('error', reject).on('exit', () => reject(new Error(`PgBouncer ended:\n${log}`)));
  }).finally(() => rm(folder, { recursive: true }));
  return { endpoint, pid: child.pid, passes: true, stop: () => child.kill() };
}
