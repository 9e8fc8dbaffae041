import type { Settings } from '@shardloom/spi';
import type { Greeting } from '../wire/handshake.ts';
import type { Context } from './commands.ts';
import { TextQuery } from './lookups.ts';

/** Not a variable: it stands for a capability, which is fixed at login. */
export const foundRows = 'found_rows';

const announced = [
  'version',
  'version_comment',
  'sql_mode',
  'time_zone',
  'system_time_zone',
  'lower_case_table_names',
  'max_allowed_packet',
  'max_sort_length',
  'div_precision_increment',
  'auto_increment_increment',
  'auto_increment_offset',
  'character_set_server',
  'character_set_database',
  'collation_server',
  'collation_database',
  'collation_connection',
];

/** Gives a new connection its defaults, and reads what the rest of Shardloom must know of it. */
export async function setUp(
  context: Context,
  greeting: Greeting,
  defaults: Settings,
): Promise<Settings> {
  const assignments = [...defaults]
    .filter(([name]) => name !== foundRows)
    .map(([name, literal]) => `SESSION \`${name.replaceAll('`', '``')}\` = ${literal}`);
  // These come last, so that they hold whatever the server's options and the defaults say.
  assignments.push('NAMES utf8mb4', 'SESSION autocommit = 1', 'SESSION completion_type = 0');
  await new TextQuery(context, { sql: `SET ${assignments.join(', ')}` }).result();

  const sql = `SELECT ${announced.map((name) => `@@${name}`).join(', ')} LIMIT 1`;
  const [row] = await new TextQuery(context, { sql }).result();
  const settings = new Map(announced.map((name, index) => [name, row?.[index] ?? '']));
  return settings
    .set('handshake_version', greeting.version)
    .set('flavour', /mariadb/i.test(greeting.version) ? 'mariadb' : 'mysql')
    .set('collation_server_id', String(greeting.collation));
}
