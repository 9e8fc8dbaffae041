import { findAll } from '@shardloom/ast';
import type { SourceRow } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import { catalogEdits } from './catalog.ts';
import { applyEdits, withoutSchemas, type Edit } from './edits.ts';
import { folded } from './folding.ts';
import { columnsUsed, pushdownOf } from './pushdown.ts';
import { columnsAt, rowsOf } from './reading.ts';
import type { Reference, Running, Sourced } from './statement.ts';

/** The statement with its sources' rows written into it, for the database to run. */
export async function stagedSql(running: Running): Promise<string> {
  const { maxStagedBytes } = running.mounts.props;
  const fetched = new Map<Reference, SourceRow[]>();
  let bytes = 0;
  for (const reference of running.references) {
    const rows: SourceRow[] = [];
    fetched.set(reference, rows);
    for await (const batch of rowsOf(running, reference, pushdownOf(running, reference))) {
      for (const row of batch) {
        rows.push(row);
        for (const cell of row) bytes += 4 + (cell?.length ?? 0);
      }
      if (bytes <= maxStagedBytes) continue;
      throw new SqlError({
        code: '54000',
        message: `Shardloom cannot run a statement that stages more than max-staged-bytes (${maxStagedBytes}), reached in "${reference.node.name.name.name}"`,
        hint: 'Add a condition on its columns, raise max-staged-bytes, or use the hint ENGINE=duckdb.',
      });
    }
  }
  return withRows(running, fetched);
}

/** With no rows, it is good for a description. */
export async function withRows(
  statement: Sourced,
  fetched = new Map<Reference, SourceRow[]>(),
): Promise<string> {
  const { mounts, session, sql, ast, references } = statement;
  const tables = references.map((reference): Edit => {
    const { node, table } = reference;
    const columns = columnsAt(table, columnsUsed(statement, reference));
    const rows = mounts.dialect.sources.table(columns, fetched.get(reference) ?? [], session);
    const { name } = node.name;
    return {
      ...node.name,
      text: `${rows} ${node.alias ? '' : `AS ${sql.slice(name.start, name.stop)} `}`,
    };
  });
  const whole = findAll(ast, 'select').flatMap(({ form, start, from: [table] }) =>
    form === 'table' && table ? { start, stop: table.start, text: 'SELECT * FROM ' } : [],
  );
  const edits = [
    ...tables,
    ...whole,
    ...withoutSchemas(statement),
    ...(await folded(statement)),
    ...(await catalogEdits(statement)),
  ];
  return applyEdits(sql, { start: 0, stop: sql.length }, edits);
}
