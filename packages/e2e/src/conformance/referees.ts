import mysql, { type QueryError } from 'mysql2/promise';
import pg from 'pg';
import type { Target } from './suite.ts';

/** A real server's word on grammar. It runs nothing that it is asked about. */
export interface Referee {
  isSyntaxError(sql: string): Promise<boolean>;
  close(): Promise<void>;
}

const mysqlParseError = 1064;

export async function postgresqlReferee(server: Target['server']): Promise<Referee> {
  const client = new pg.Client({ ...(await server.createDatabase('grammar')) });
  await client.connect();
  return {
    // The server parses all of a text before it runs any, and then stops at the division.
    isSyntaxError: (sql) =>
      client.query(`SELECT 1 / 0; ${sql}`).then(
        () => false,
        (error: unknown) => {
          if (!(error instanceof pg.DatabaseError)) throw error;
          return error.code === '42601';
        },
      ),
    close: () => client.end(),
  };
}

export async function mysqlReferee(server: Target['server']): Promise<Referee> {
  const client = await mysql.createConnection({ ...(await server.createDatabase('grammar')) });
  return {
    isSyntaxError: (sql) =>
      client.query('PREPARE candidate FROM ?', [sql]).then(
        () => false,
        (error: unknown) => {
          const { fatal, errno } = error as QueryError;
          if (fatal) throw error;
          return errno === mysqlParseError;
        },
      ),
    close: () => client.end(),
  };
}
