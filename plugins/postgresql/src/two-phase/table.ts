import type { Connection } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { quoteName, quoteText } from '../dialect/syntax.ts';

/** Apart from the users' schema, which their test suites drop and make again. */
export const ownSchema = 'shardloom_xa';
const table = 'shardloom_commit_v1';
const board = 'shardloom_waiting_v1';

export interface DecisionTable {
  /** Qualified and quoted. */
  readonly name: string;
  /** The table of notices beside it. */
  readonly board: string;
  readonly seed: string;
  readonly database: string;
}

export async function findOrMake(
  connection: Connection,
  seed: string | undefined,
): Promise<DecisionTable | undefined> {
  const found = await find(connection);
  if (found || seed === undefined) return found;
  try {
    await make(connection, seed);
  } catch (error) {
    // Another proxy, or another source in this database, may have made it at the same moment.
    const made = await find(connection);
    if (made) return made;
    throw error;
  }
  return required(await find(connection), 'the table of decisions');
}

async function find(connection: Connection): Promise<DecisionTable | undefined> {
  const [row] = await connection.query(
    `SELECT nspname, pg_catalog.obj_description(c.oid, 'pg_class'), pg_catalog.current_database()
     FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
     WHERE relname = '${table}' AND nspname IN ('${ownSchema}', pg_catalog.current_schema())
       AND pg_catalog.has_schema_privilege(n.oid, 'USAGE') AND pg_catalog.has_table_privilege(c.oid, 'INSERT')
     ORDER BY nspname = '${ownSchema}' LIMIT 1`,
  );
  if (!row) return undefined;
  const [schema, seed, database] = row;
  return {
    name: `${quoteName(schema ?? '')}.${table}`,
    board: `${quoteName(schema ?? '')}.${board}`,
    seed: seed ?? '',
    database: database ?? '',
  };
}

/** A user who may not have the schema gets the table in the one that it works in. */
async function make(connection: Connection, seed: string): Promise<void> {
  const [row] = await connection.query(
    `SELECT COALESCE(
       (SELECT pg_catalog.has_schema_privilege(oid, 'CREATE') FROM pg_catalog.pg_namespace WHERE nspname = '${ownSchema}'),
       pg_catalog.has_database_privilege(pg_catalog.current_database(), 'CREATE')),
       pg_catalog.to_regnamespace('${ownSchema}') IS NULL`,
  );
  const [apart, missing] = (row ?? []).map((cell) => cell === 't');
  const prefix = apart ? `${ownSchema}.` : '';
  const name = prefix + table;
  await connection.query(
    `SET LOCAL lock_timeout = '5s'; ${apart && missing ? `CREATE SCHEMA ${ownSchema};` : ''}
     CREATE TABLE ${name} (id text COLLATE "C" PRIMARY KEY, sites text NOT NULL);
     CREATE UNLOGGED TABLE IF NOT EXISTS ${prefix}${board} (
       proxy text PRIMARY KEY, notice text NOT NULL, posted timestamptz NOT NULL);
     COMMENT ON TABLE ${name} IS ${quoteText(seed)}`,
  );
}
