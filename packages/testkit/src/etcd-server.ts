import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, loopback, onFreePort } from './endpoint.ts';
import { runProgram, startWatchdog } from './programs.ts';

export interface EtcdServer {
  /** As `server-lists` has it. */
  readonly address: string;
  /** With SIGKILL. */
  kill(): Promise<void>;
  /** Starts again with the same port and data. */
  restart(): Promise<void>;
}

/** Whether there is an `etcd` on the path, as Debian's `etcd-server` puts one. */
export function findEtcd(): Promise<boolean> {
  return runProgram('etcd', ['--version']).then(
    ({ status }) => status === 0,
    () => false,
  );
}

/** Starts a throwaway server, which goes, files and all, when this process ends in any way. */
export async function startEtcd(): Promise<EtcdServer> {
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-etcd-'));
  const clearUp =
    'while read -r id; do pid=$id; done; [ -n "$pid" ] && kill -9 "$pid"; rm -rf "$0"';
  const watchdog = startWatchdog(clearUp, [folder]);
  let child: ChildProcess | undefined;

  async function start(port: number): Promise<void> {
    const client = `http://${loopback}:${port}`;
    const peer = `http://${loopback}:${await freePort()}`;
    const flags = {
      'data-dir': join(folder, 'data'),
      'listen-client-urls': client,
      'advertise-client-urls': client,
      'listen-peer-urls': peer,
      'initial-advertise-peer-urls': peer,
      'initial-cluster': `default=${peer}`,
      'heartbeat-interval': 20,
      'election-timeout': 200,
    };
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    const etcd = spawn('etcd', args, { stdio: ['ignore', 'ignore', 'pipe'] });
    child = etcd;
    watchdog.write(`${etcd.pid}\n`);
    etcd.once('exit', () => watchdog.write('\n'));
    let log = '';
    await new Promise<void>((resolve, reject) => {
      etcd.stderr.on('data', (text: Buffer) => {
        log = (log + text.toString()).slice(-10_000);
        if (log.includes('ready to serve client requests')) resolve();
      });
      etcd
        .once('error', reject)
        .once('close', () => reject(new Error(`etcd did not start:\n${log}`)));
    });
    etcd.unref();
    if (etcd.stderr instanceof Socket) etcd.stderr.unref();
  }

  async function kill(): Promise<void> {
    child?.ref();
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }

  const port = await onFreePort(start);
  return { address: `${loopback}:${port}`, kill, restart: () => kill().then(() => start(port)) };
}
