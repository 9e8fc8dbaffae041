import { setTimeout as sleep } from 'node:timers/promises';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { startMysql, type MysqlServer } from './mysql-server.ts';
import { startPostgres, type PostgresServer } from './server.ts';

type Server = PostgresServer | MysqlServer;

/** A primary, and a second server that replays all that is done there. */
export interface Replicated {
  readonly primary: Server;
  readonly replica: Server;
  /** Resolves once the replica shows all that was committed before the call. */
  caughtUp(): Promise<void>;
  /** Stops replaying. The replica still answers, with the rows that it has. */
  pause(): Promise<void>;
  resume(): Promise<void>;
}

export function startReplicated(kind: 'postgresql' | 'mariadb'): Promise<Replicated> {
  return kind === 'postgresql' ? startStandby() : startMariadbReplica();
}

async function startStandby(): Promise<Replicated> {
  const primary = await startPostgres({ auth: 'md5', settings: { wal_keep_size: '128MB' } });
  const replica = await startPostgres({ standbyOf: primary });
  async function ask({ host, port, user, password }: Server, text: string): Promise<unknown> {
    const client = new pg.Client({ host, port, user, password, database: 'postgres', ssl: false });
    await client.connect();
    const { rows } = await client
      .query<unknown[]>({ text, rowMode: 'array' })
      .finally(() => client.end());
    return rows[0]?.[0];
  }
  async function until(condition: string): Promise<void> {
    while (!(await ask(replica, `SELECT ${condition}`))) await sleep(20);
  }
  return {
    primary,
    replica,
    async caughtUp() {
      const position = String(await ask(primary, 'SELECT pg_current_wal_flush_lsn()'));
      await until(`pg_last_wal_replay_lsn() >= '${position}'`);
    },
    async pause() {
      await ask(replica, 'SELECT pg_wal_replay_pause()');
      await until("pg_get_wal_replay_pause_state() = 'paused'");
    },
    resume: async () => {
      await ask(replica, 'SELECT pg_wal_replay_resume()');
    },
  };
}

async function startMariadbReplica(): Promise<Replicated> {
  const [primary, replica] = await Promise.all([
    startMysql('mariadb', { settings: { server_id: '1', log_bin: 'log', binlog_format: 'ROW' } }),
    // Without this, a replica that is killed forgets the last rows that it has applied.
    startMysql('mariadb', { settings: { server_id: '2', innodb_flush_log_at_trx_commit: '2' } }),
  ]);
  async function ask(
    { host, port, user, password }: Server,
    sql: string,
    values: unknown[] = [],
  ): Promise<unknown> {
    const client = await mysql.createConnection({ host, port, user, password, rowsAsArray: true });
    const [rows] = await client
      .query<mysql.RowDataPacket[][]>(sql, values)
      .finally(() => client.end());
    return rows[0]?.[0];
  }
  const position = (): Promise<unknown> => ask(primary, 'SELECT @@gtid_binlog_pos');
  const resume = async (): Promise<void> => {
    await ask(replica, 'START REPLICA');
  };
  await ask(replica, 'SET GLOBAL gtid_slave_pos = ?', [await position()]);
  await ask(
    replica,
    `CHANGE MASTER TO MASTER_HOST = ?, MASTER_PORT = ?, MASTER_USER = ?, MASTER_PASSWORD = ?,
      MASTER_USE_GTID = slave_pos`,
    [primary.host, primary.port, primary.user, primary.password],
  );
  await resume();
  return {
    primary,
    replica,
    async caughtUp() {
      if ((await ask(replica, 'SELECT MASTER_GTID_WAIT(?, 30)', [await position()])) !== 0)
        throw new Error('the replica has not caught up');
    },
    pause: async () => {
      await ask(replica, 'STOP REPLICA SQL_THREAD');
    },
    resume,
  };
}
