import type { Merge, MergeBranch } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundTable, Federated } from '@shardloom/spi';
import { Refusal, required } from '@shardloom/spi';
import { isRepeatable, type Survey } from '../survey.ts';
import { editing, replace, withParentheses } from '../text.ts';
import { nullConstant, readConstants, staysAsTyped, wantedOf } from './constants.ts';
import { nothingFrom, requireSameText, shown, withOf } from './reading.ts';

const refuse = (what: string): Refusal =>
  new Refusal(`a MERGE across shards ${what}`, 'Use INSERT ... ON CONFLICT, UPDATE or DELETE.');

/**
 * No shard knows that a row has no match. So those rows are selected first and become INSERTs, which
 * follow a MERGE that has only the branches for matches.
 */
export async function splitMerge(
  survey: Survey,
  node: Merge,
  target: BoundTable,
): Promise<Federated> {
  const { host, write } = survey;
  if (node.returning.length > 0) throw refuse('with RETURNING');
  const twice = [node.source, node.on, ...(node.with ? [node.with] : [])];
  if (twice.some((it) => !isRepeatable(survey, it) || findAll(it, 'limit').length > 0))
    throw refuse('whose source has LIMIT or a volatile call, and so cannot be read twice');

  const unmatched = node.branches.filter((branch) => !isForMatches(survey, branch));
  // Each condition is tested again for the branches after it.
  if (unmatched.slice(0, -1).some(({ condition: it }) => it && !isRepeatable(survey, it)))
    throw refuse('that chooses between NOT MATCHED branches by a volatile call');
  const inserts: string[] = [];
  for (const [at, branch] of unmatched.entries()) {
    if (branch.action !== 'insert') continue;
    const where = [
      `NOT EXISTS (SELECT 1 FROM ${write(node.table)} WHERE ${write(node.on)})`,
      ...unmatched
        .slice(0, at)
        .flatMap(({ condition: it }) => (it ? `(${write(it)}) IS NOT TRUE` : [])),
      ...(branch.condition ? [`(${write(branch.condition)})`] : []),
    ].join(' AND ');
    const rest = `FROM ${write(withParentheses(host.sql, node.source))} WHERE ${where}`;
    const query = (items: readonly string[]): string =>
      `${withOf(node, write)}SELECT ${items.join(', ')} ${rest}`;
    if (host.looking)
      return shown(query(['1']), 'such rows are inserted, after the matches are merged');
    inserts.push(...(await insertionOf(survey, target, branch, query)));
  }

  const matches = editing(
    write,
    unmatched.map((branch) => replace(branch, '')),
  );
  const acts = node.branches.some(({ action }) => action === 'update' || action === 'delete');
  const hints = host.sql.slice(0, node.start);
  const steps = [...(acts ? [matches(node)] : []), ...inserts].map((sql) => hints + sql);
  return {
    sql: steps.pop() ?? nothingFrom(survey, node),
    before: steps,
    report: (done) => ({
      kind: 'done',
      command: 'MERGE',
      rows: done.reduce((sum, { rows = 0 }) => sum + rows, 0),
    }),
  };
}

function isForMatches({ write }: Survey, branch: MergeBranch): boolean {
  const head = /^when\s+(not\s+)?matched\s+(?:and|then)\b/i.exec(write(branch));
  if (!head) throw refuse('with a branch that is not plainly MATCHED or NOT MATCHED');
  return head[1] === undefined;
}

async function insertionOf(
  survey: Survey,
  { table, node }: BoundTable,
  branch: MergeBranch,
  query: (items: readonly string[]) => string,
): Promise<string[]> {
  const { write } = survey;
  const { columns, values } = branch;
  const head = write({
    start: columns.at(-1)?.stop ?? branch.condition?.stop ?? branch.start,
    stop: values[0]?.start ?? branch.stop,
  });
  if (values.length === 0 || columns.some(({ path }) => path) || /\boverriding\b/i.test(head))
    throw refuse('that inserts with DEFAULT VALUES, OVERRIDING or part of a column');
  const wanted = values.map((value, at) => {
    const named = columns[at]?.column.name;
    const column =
      named === undefined ? table.columns[at] : table.columns.find(({ name }) => name === named);
    const asTyped = staysAsTyped(survey, value);
    const sql = asTyped ? nullConstant : write(value);
    return { ...wantedOf(survey, required(column, 'a target'), value, sql), sql };
  });
  requireSameText(survey, [survey.statement.ast], wanted);
  const rows = await readConstants(survey, wanted, (more) =>
    query([...wanted.map(({ sql }) => sql), ...more]),
  );
  if (rows.length === 0) return [];
  const names = wanted.map(({ target }) => survey.quote(target.name)).join(', ');
  return [
    `INSERT INTO ${write(node.name)} (${names}) VALUES ${rows.map((row) => `(${row.join(', ')})`).join(', ')}`,
  ];
}
