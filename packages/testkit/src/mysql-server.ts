import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cp, mkdtemp, open, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import mysql from 'mysql2/promise';
import { selfSignedCertificate } from './certificate.ts';
import { loopback, onFreePort, type Endpoint } from './endpoint.ts';
import { requireMysql, type MysqlFlavour } from './mysql-binaries.ts';
import { accountFlags, dataTemplate } from './mysql-template.ts';
import { cleanEnvironment, startWatchdog } from './programs.ts';

type Settings = Readonly<Record<string, string>>;

export interface MysqlOptions {
  /** `mysql_native_password` unless given, which needs no options of a client. MariaDB has no other. */
  readonly auth?: 'mysql_native_password' | 'caching_sha2_password' | undefined;
  /** Offers TLS, with a self-signed certificate. */
  readonly tls?: boolean | undefined;
  /** Server options such as `{ sql_mode: 'ANSI' }`, which win over the defaults. */
  readonly settings?: Settings | undefined;
}

export interface MysqlServer extends Omit<Endpoint, 'database'> {
  /** `sqlOptions` follow the name in CREATE DATABASE, such as `COLLATE utf8mb4_bin`. */
  createDatabase(name: string, sqlOptions?: string): Promise<Endpoint>;
  /** Drops every connection and stops. The files stay until this process ends. */
  stop(): Promise<void>;
  /** Ends all of the server's processes with SIGKILL. */
  kill(): Promise<void>;
  /** Starts again with the same port and data, whether running or stopped. */
  restart(): Promise<void>;
}

const user = 'tester';
const startLimitMs = 120_000;
const commonSettings = {
  bind_address: loopback,
  skip_name_resolve: 'ON',
  character_set_server: 'utf8mb4',
  default_time_zone: '+00:00',
  local_infile: 'ON',
  max_allowed_packet: '64M',
  max_connections: '500',
  performance_schema: 'OFF',
  innodb_flush_log_at_trx_commit: '0',
  innodb_buffer_pool_dump_at_shutdown: 'OFF',
  // The kernel's asynchronous I/O contexts run out when many servers start at once.
  innodb_use_native_aio: 'OFF',
};
const flavourSettings = {
  mariadb: { debug_no_sync: 'ON' },
  mysql: { mysqlx: 'OFF', skip_log_bin: 'ON', mysql_native_password: 'ON', tls_version: '' },
};
/** These shape the files of a data directory, so they hold from its initialisation on. */
const fileSettings = {
  mariadb: {
    innodb_doublewrite: 'OFF',
    innodb_flush_method: 'nosync',
    innodb_log_file_size: '48M',
  },
  mysql: {
    innodb_doublewrite: 'OFF',
    innodb_flush_method: 'nosync',
    innodb_redo_log_capacity: '48M',
  },
};

/** Starts a throwaway server, which goes, files and all, when this process ends in any way. */
export async function startMysql(
  flavour: MysqlFlavour,
  options: MysqlOptions = {},
): Promise<MysqlServer> {
  const installation = await requireMysql(flavour);
  const { lower_case_table_names = '0' } = options.settings ?? {};
  const fileFlags = flags({ ...fileSettings[flavour], lower_case_table_names });
  const template = await dataTemplate(flavour, installation, fileFlags);

  const folder = await mkdtemp(join(tmpdir(), `shardloom-${flavour}-`));
  // Each line is the id of the running server, or empty once that has ended.
  const watchdog = startWatchdog(
    'while read -r line; do pid=$line; done; [ -n "$pid" ] && kill -9 "$pid" && sleep 1; rm -rf "$0"',
    [folder],
  );
  async function write(name: string, content: string): Promise<string> {
    await writeFile(join(folder, name), content, { mode: 0o600 });
    return join(folder, name);
  }

  const password = randomBytes(12).toString('hex');
  await cp(template, join(folder, 'data'), { recursive: true });
  const settings = {
    datadir: join(folder, 'data'),
    tmpdir: folder,
    socket: join(folder, 'socket'),
    init_file: await write('account.sql', accountSql(flavour, password, options)),
    ...commonSettings,
    ...flavourSettings[flavour],
    ...(options.tls ? await tlsSettings(write) : {}),
    ...options.settings,
  };
  const args = ['--no-defaults', ...accountFlags, ...fileFlags, ...flags(settings)];

  let child: ChildProcess | undefined;
  async function start(port: number): Promise<void> {
    const log = await open(join(folder, 'log'), 'w');
    const server = spawn(installation.server, [...args, `--port=${port}`], {
      env: cleanEnvironment(),
      stdio: ['ignore', log.fd, log.fd],
    });
    watchdog.write(`${server.pid ?? ''}\n`);
    child = server.once('exit', () => {
      watchdog.write('\n');
      child = undefined;
    });
    server.unref();
    await log.close();
    await untilReady(server, join(folder, 'log'));
  }
  async function end(signal: NodeJS.Signals): Promise<void> {
    if (!child) return;
    child.ref();
    child.kill(signal);
    await once(child, 'exit');
  }

  const login = { host: loopback, port: await onFreePort(start), user, password };
  return {
    ...login,
    stop: () => end('SIGTERM'),
    kill: () => end('SIGKILL'),
    restart: () => end('SIGTERM').then(() => start(login.port)),
    async createDatabase(name, sqlOptions = '') {
      const client = await mysql.createConnection({ ...login, allowPublicKeyRetrieval: true });
      try {
        await client.query(`CREATE DATABASE ${mysql.escapeId(name, true)} ${sqlOptions}`);
      } finally {
        await client.end();
      }
      return { ...login, database: name };
    },
  };
}

function flags(settings: Settings): string[] {
  return Object.entries(settings).map(([name, value]) => `--${name.replaceAll('_', '-')}=${value}`);
}

function accountSql(flavour: MysqlFlavour, password: string, { auth }: MysqlOptions): string {
  if (flavour === 'mariadb' && auth === 'caching_sha2_password') {
    throw new Error('MariaDB has no caching_sha2_password');
  }
  const method = flavour === 'mysql' ? `WITH ${auth ?? 'mysql_native_password'}` : '';
  return [
    `CREATE USER IF NOT EXISTS ${user} IDENTIFIED ${method} BY '${password}';`,
    `GRANT ALL ON *.* TO ${user} WITH GRANT OPTION;`,
    // Initialisation leaves this account without a password.
    'ALTER USER root@localhost ACCOUNT LOCK;\n',
  ].join('\n');
}

async function tlsSettings(
  write: (name: string, content: string) => Promise<string>,
): Promise<Settings> {
  const { cert, key } = await selfSignedCertificate();
  return {
    tls_version: 'TLSv1.2,TLSv1.3',
    ssl_cert: await write('server.crt', cert),
    ssl_key: await write('server.key', key),
  };
}

/** Watches the log rather than the port, which may turn out to be another process's. */
async function untilReady(server: ChildProcess, logPath: string): Promise<void> {
  const deadline = Date.now() + startLimitMs;
  for (;;) {
    const ended = server.exitCode !== null || server.signalCode !== null;
    const log = await readFile(logPath, 'utf8');
    if (ended || Date.now() > deadline) {
      server.kill('SIGKILL');
      throw new Error(`${server.spawnfile} did not start:\n${log}`);
    }
    if (log.includes(': ready for connections')) return;
    await sleep(50);
  }
}
