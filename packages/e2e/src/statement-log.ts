import { readFile } from 'node:fs/promises';
import type { Endpoint } from '@shardloom/testkit';
import { queryOnce, type Engine } from './engines.ts';

/** Starts a server that logs every statement, with its parameters. */
export function startLogging(engine: Engine): ReturnType<Engine['start']> {
  return engine.start(
    engine.protocol === 'mysql'
      ? { general_log: 'ON', log_output: 'TABLE' }
      : {
          log_statement: 'all',
          logging_collector: 'on',
          log_filename: 'statements.log',
          log_rotation_size: '0',
        },
  );
}

/** All that such a server has been sent. */
export async function statementLog(engine: Engine, database: Endpoint): Promise<string> {
  if (engine.protocol === 'mysql') {
    const sql = 'SELECT CONVERT(argument USING utf8mb4) FROM mysql.general_log';
    return (await queryOnce(engine, database, sql)).join('\n');
  }
  const folder = String(await queryOnce(engine, database, 'SHOW data_directory'));
  return readFile(`${folder}/log/statements.log`, 'utf8');
}
