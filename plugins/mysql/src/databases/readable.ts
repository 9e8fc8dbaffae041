import type { SetStatement, Statement } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Catalog } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';

/** They bound or tune the work, and change nothing that planning relies on. */
const tuning =
  /^(max_(statement|execution)_time|(innodb_)?lock_wait_timeout|optimizer_\w+|join_\w+|\w+_buffer_size|\w+_table_size|group_concat_max_len|max_recursive_iterations|(foreign_key|unique)_checks)$/;

/** Refuses a statement that a server might read otherwise than the planner does. */
export function requireReadable(statement: Statement, sql: string, catalog: Catalog): void {
  const hinted = sql.includes('/*+')
    ? [...sql.matchAll(/\bset_var\s*\(\W*(\w+)/gi)].map(([, name = '']) => name.toLowerCase())
    : [];
  const unsafe = hinted.find((name) => !tuning.test(name));
  if (unsafe !== undefined)
    throw new Refusal(`the hint SET_VAR(${unsafe})`, 'Set it for the session.');
  if (statement.kind === 'setStatement') requireOnlyTuning(statement);
  if (statement.kind === 'show' && statement.subject === 'processlist') {
    throw new Refusal(
      "SHOW PROCESSLIST: a server's connections are not the clients'",
      'Use CONNECTION_ID() for the id that KILL takes.',
    );
  }
  for (const { name } of findAll(statement, 'commonTable')) {
    const table = catalog.table(undefined, name.name.toLowerCase(), [catalog.defaultSchema]);
    if (table.placement.kind !== 'partitioned' || hidesPlainly(statement, name.name)) continue;
    throw new Refusal(
      `WITH "${name.name}", which is also the name of a sharded table`,
      'Rename it.',
    );
  }
}

/**
 * The two servers match the names of a WITH by different rules of case and scope. They agree on a
 * query's only WITH, if that is outermost, is not recursive, and its name is always spelled alike.
 */
function hidesPlainly(statement: Statement, name: string): boolean {
  if (statement.kind !== 'query' || statement.with?.recursive !== false) return false;
  const spellings = findAll(statement, 'table').map((it) => it.name.name.name);
  return (
    findAll(statement, 'with').length === 1 &&
    spellings.every((it) => it === name || it.toLowerCase() !== name.toLowerCase())
  );
}

function requireOnlyTuning({ assignments, statement }: SetStatement): void {
  const other = assignments.find(({ variable }) => !tuning.test(variable.name));
  if (other) throw new Refusal(`SET STATEMENT ${other.variable.name}`, 'Set it for the session.');
  if (
    /^(query|insert|update|delete|joinedWrite|explain|createIndex|dropIndex|tableCommand|\w+Table)$/.test(
      statement.kind,
    )
  )
    return;
  throw new Refusal(
    'SET STATEMENT for this kind of statement',
    'Set the variable for the session.',
  );
}
