import { randomBytes } from 'node:crypto';
import { appendFile, chown, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { requirePostgres } from './binaries.ts';
import { selfSignedCertificate } from './certificate.ts';
import { loopback, onFreePort, type Endpoint } from './endpoint.ts';
import { killWithChildren } from './process-tree.ts';
import { cleanEnvironment, outputOf, startWatchdog } from './programs.ts';

export interface PostgresOptions {
  /** `scram-sha-256` unless given. */
  readonly auth?: 'scram-sha-256' | 'md5' | 'password' | undefined;
  /** Offers TLS, with a self-signed certificate. */
  readonly tls?: boolean | undefined;
  /** Makes it a streaming standby of this server, with the same login and settings. */
  readonly standbyOf?: Omit<Endpoint, 'database'> | undefined;
  /** Lines for `postgresql.conf`, which win over the defaults. */
  readonly settings?: Readonly<Record<string, string>> | undefined;
}

export interface PostgresServer extends Omit<Endpoint, 'database'> {
  /** `sqlOptions` follow the name in CREATE DATABASE, such as `TEMPLATE other`. */
  createDatabase(name: string, sqlOptions?: string): Promise<Endpoint>;
  /** Drops every connection and stops. The files stay until this process ends. */
  stop(): Promise<void>;
  /** Ends all of the server's processes with SIGKILL. */
  kill(): Promise<void>;
  /** Starts again with the same port and data, whether running or stopped. */
  restart(): Promise<void>;
}

interface Account {
  readonly uid: number;
  readonly gid: number;
}

const user = 'postgres';
const defaultSettings = {
  listen_addresses: loopback,
  unix_socket_directories: '',
  timezone: 'UTC',
  fsync: 'off',
  full_page_writes: 'off',
  shared_buffers: '32MB',
  max_prepared_transactions: '100',
  // System V and POSIX segments would stay behind if the server were killed.
  dynamic_shared_memory_type: 'mmap',
};

/** Starts a throwaway server, which goes, files and all, when this process ends in any way. */
export async function startPostgres(options: PostgresOptions = {}): Promise<PostgresServer> {
  const postgres = await requirePostgres();
  const account = await unprivilegedAccount();
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-postgres-'));
  if (account) await chown(folder, account.uid, account.gid);
  const data = join(folder, 'data');
  const log = join(folder, 'log');
  const asOwner = { ...account, cwd: folder, env: { ...cleanEnvironment(), PGDATA: data } };
  const control = (...args: string[]): Promise<string> =>
    outputOf(postgres.bin('pg_ctl'), args, asOwner);
  const clearUp = 'read -r _; "$0" stop --wait --mode=immediate; rm -rf "$1"';
  startWatchdog(clearUp, [postgres.bin('pg_ctl'), folder], asOwner);

  async function writeSecret(name: string, content: string): Promise<string> {
    const path = join(folder, name);
    await writeFile(path, content, { mode: 0o600 });
    if (account) await chown(path, account.uid, account.gid);
    return path;
  }

  const primary = options.standbyOf;
  const password = primary?.password ?? randomBytes(12).toString('hex');
  if (primary) {
    await outputOf(
      postgres.bin('pg_basebackup'),
      [
        `--dbname=host=${primary.host} port=${primary.port} user=${user}`,
        `--pgdata=${data}`,
        '--write-recovery-conf',
        '--checkpoint=fast',
        '--no-sync',
      ],
      { ...asOwner, env: { ...asOwner.env, PGPASSWORD: password } },
    );
  } else {
    await outputOf(
      postgres.bin('initdb'),
      [
        `--username=${user}`,
        `--pwfile=${await writeSecret('password', password)}`,
        `--auth=${options.auth ?? 'scram-sha-256'}`,
        '--encoding=UTF8',
        '--locale=C',
        '--no-sync',
      ],
      asOwner,
    );
  }
  const tls = options.tls ? await tlsSettings(writeSecret) : {};
  const settings = { ...(primary ? {} : defaultSettings), ...tls, ...options.settings };
  await appendFile(join(data, 'postgresql.conf'), configurationLines(settings));

  let running = false;
  async function start(port: number): Promise<void> {
    await writeSecret('log', '');
    await control('start', '--wait', '--log', log, '-o', `-p ${port}`).catch(
      async (cause: unknown) => {
        throw new Error(`PostgreSQL did not start:\n${await readFile(log, 'utf8')}`, { cause });
      },
    );
    running = true;
  }
  async function stop(): Promise<void> {
    if (!running) return;
    running = false;
    await control('stop', '--wait', '--mode=fast');
  }
  async function kill(): Promise<void> {
    if (!running) return;
    running = false;
    const lockFile = join(data, 'postmaster.pid');
    await killWithChildren(Number.parseInt(await readFile(lockFile, 'utf8')));
    // It would keep the next server from starting while the dead one is a zombie.
    await rm(lockFile);
  }

  const login = { host: loopback, port: await onFreePort(start), user, password };
  return {
    ...login,
    stop,
    kill,
    restart: () => stop().then(() => start(login.port)),
    async createDatabase(name, sqlOptions = '') {
      const client = new pg.Client({ ...login, database: 'postgres', ssl: false });
      await client.connect();
      try {
        await client.query(`CREATE DATABASE ${client.escapeIdentifier(name)} ${sqlOptions}`);
      } finally {
        await client.end();
      }
      return { ...login, database: name };
    },
  };
}

/** PostgreSQL refuses to run as root. */
async function unprivilegedAccount(): Promise<Account | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  return {
    uid: Number(await outputOf('id', ['-u', 'nobody'])),
    gid: Number(await outputOf('id', ['-g', 'nobody'])),
  };
}

async function tlsSettings(
  writeSecret: (name: string, content: string) => Promise<string>,
): Promise<Record<string, string>> {
  const { cert, key } = await selfSignedCertificate();
  return {
    ssl: 'on',
    ssl_cert_file: await writeSecret('server.crt', cert),
    ssl_key_file: await writeSecret('server.key', key),
  };
}

function configurationLines(settings: Readonly<Record<string, string>>): string {
  return Object.entries(settings)
    .map(([name, value]) => `${name} = '${value.replace(/['\\]/g, '$&$&')}'\n`)
    .join('');
}
