import {
  findPostgres,
  mysqlFlavours,
  startMysql,
  startPostgres,
  type Endpoint,
  type MysqlFlavour,
  type MysqlServer,
  type PostgresServer,
  type Protocol,
} from '@shardloom/testkit';
import mysql from 'mysql2/promise';
import pg from 'pg';

export type Row = readonly unknown[];

export interface Client {
  query(sql: string): Promise<readonly Row[]>;
  close(): void;
}

/** What an error says of a commit. `lost` is no answer at all: the client's own connection broke. */
export type Failure = 'refused' | 'unknown' | 'lost';

/** One kind of server, as the tests that run on all of them need it. */
export interface Engine {
  readonly name: 'postgresql' | MysqlFlavour;
  readonly protocol: Protocol;
  /** Starts a server whose commits survive its being killed. */
  start(settings?: Readonly<Record<string, string>>): Promise<PostgresServer | MysqlServer>;
  connect(endpoint: Endpoint): Promise<Client>;
  failureOf(error: unknown): Failure;
  /** Lists the whole server's prepared branches, each with its id in the last column. */
  readonly preparedSql: string;
  /** Lists the whole server's open transactions. */
  readonly openSql: string;
  readonly decisionTable: string;
}

const postgresql: Engine = {
  name: 'postgresql',
  protocol: 'postgresql',
  start: (settings) =>
    startPostgres({
      // SCRAM is slow by design, and these tests log in thousands of times.
      auth: 'md5',
      settings: { max_connections: '500', max_prepared_transactions: '500', ...settings },
    }),
  async connect(endpoint) {
    const client = new pg.Client(endpoint).on('error', () => undefined);
    await client.connect();
    return {
      query: async (text) => (await client.query({ text, rowMode: 'array' })).rows,
      close: () => void client.end(),
    };
  },
  failureOf(error) {
    if (!(error instanceof pg.DatabaseError)) return 'lost';
    return error.code === '08007' && /unknown/.test(error.message) ? 'unknown' : 'refused';
  },
  preparedSql: 'SELECT gid FROM pg_prepared_xacts',
  openSql: `SELECT query FROM pg_stat_activity
    WHERE backend_type = 'client backend' AND xact_start IS NOT NULL AND pid <> pg_backend_pid()`,
  decisionTable: 'shardloom_xa.shardloom_commit_v1',
};

function mysqlEngine(flavour: MysqlFlavour): Engine {
  return {
    name: flavour,
    protocol: 'mysql',
    start: (settings) =>
      startMysql(flavour, { settings: { innodb_flush_log_at_trx_commit: '2', ...settings } }),
    async connect(endpoint) {
      const client = await mysql.createConnection({ ...endpoint, rowsAsArray: true });
      client.on('error', () => undefined);
      return {
        async query(sql) {
          const [result] = await client.query<mysql.RowDataPacket[][] | mysql.ResultSetHeader>(sql);
          return Array.isArray(result) ? result : [];
        },
        close: () => client.destroy(),
      };
    },
    failureOf(error) {
      const { sqlState, errno, message } = error as mysql.QueryError;
      if (!sqlState) return 'lost';
      return errno === 1180 && /unknown/.test(message) ? 'unknown' : 'refused';
    },
    preparedSql: 'XA RECOVER',
    openSql: "SELECT concat(trx_id, ' ', trx_state) FROM information_schema.innodb_trx",
    decisionTable: 'shardloom_commit_v1',
  };
}

/** The engines that can be started here. */
export async function findEngines(): Promise<Engine[]> {
  const [postgres, flavours] = await Promise.all([findPostgres(), mysqlFlavours()]);
  return [...(postgres ? [postgresql] : []), ...flavours.map(mysqlEngine)];
}

/** The engines of these names, which must all be there. Without names, those that are. */
export async function chooseEngines(names: readonly string[] | undefined): Promise<Engine[]> {
  const found = await findEngines();
  return (names ?? found.map(({ name }) => name)).map((flavour) => {
    const engine = found.find(({ name }) => name === flavour);
    if (!engine) throw new Error(`No server of the flavour "${flavour}" was found.`);
    return engine;
  });
}

/** Runs statements on a connection of their own, and gives the rows of the last. */
export async function queryOnce(
  engine: Engine,
  endpoint: Endpoint,
  ...statements: readonly string[]
): Promise<readonly Row[]> {
  const client = await engine.connect(endpoint);
  try {
    let rows: readonly Row[] = [];
    for (const sql of statements) rows = await client.query(sql);
    return rows;
  } finally {
    client.close();
  }
}
