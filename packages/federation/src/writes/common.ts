import type { Call, CommonTable, Node, With } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundTable, Federated, StagedColumn } from '@shardloom/spi';
import { Refusal, required } from '@shardloom/spi';
import { carrierOf } from '../fragment.ts';
import { isRepeatable, type Survey } from '../survey.ts';
import { contains, editing, replace } from '../text.ts';
import { hasTriggers } from './move.ts';
import { shown, type Stage } from './reading.ts';

const refuse = (what: string): Refusal =>
  new Refusal(`a write inside WITH ${what}`, 'Run it as a statement of its own.');

/** Runs the first write in a WITH by itself, and puts the rows that it returns in its place. */
export async function writeAhead(survey: Survey, stage: Stage): Promise<Federated> {
  const { host, statement, staging, write } = survey;
  const { ast } = statement;
  const declared = 'with' in ast ? ast.with : undefined;
  const first = declared?.tables.find((it) => it.statement.kind !== 'query');
  if (!declared || !first || declared.recursive) throw refuse('that is recursive or nested');
  // The write would run under the settings that its rows have to be fetched with.
  if (staging.fetchSettings) throw refuse('under settings that show dates or floats inexactly');

  const main = findAll(ast, 'table').filter((it) => !contains(declared, it));
  const later = declared.tables.filter((it) => it !== first && it.statement.kind !== 'query');
  const needed = reachedFrom(declared, [first]).filter((it) => it !== first);
  const kept = reachedFrom(declared, [...main, ...later], first);
  const isFixed = (it: CommonTable): boolean =>
    isRepeatable(survey, it) && findAll(it, 'limit').length + findAll(it, 'locking').length === 0;
  if (needed.some((it) => kept.includes(it) && !isFixed(it)))
    throw refuse('that shares a query with LIMIT, locks or a volatile call with the rest');

  // All parts of the statement see the tables as they were before it.
  const written = statement.tables.filter((it) => it.written && contains(first, it.node));
  const rest = statement.tables.filter(
    ({ node }) => main.includes(node) || kept.some((it) => it !== first && contains(it, node)),
  );
  const left = statement.calls.filter(
    (call) => !contains(declared, call) || kept.some((it) => it !== first && contains(it, call)),
  );
  const unseen = written.find(({ table }) => isReadByCode(survey, table, rest, left));
  if (unseen)
    throw refuse(`to "${unseen.table.name}", which a view or routine in the rest may read`);
  const affected = rest.filter((it) => written.some((own) => affects(own, first.statement, it)));
  if (affected[0]) {
    const staged = affected.every((it) => survey.staged.has(it)) ? await stage() : undefined;
    if (staged) return staged;
    throw refuse(
      `that may change what the rest of the statement finds in "${affected[0].table.name}"`,
    );
  }

  const sql = withClause(needed.map(write)) + ownText(survey, first, needed.length > 0);
  if (host.looking) return shown(sql, 'the rest then runs over the rows that this returns');
  const columns = kept.includes(first) ? await returnedBy(survey, first, sql) : [];
  const rows = await host.fetch(sql, 'whole');
  const staged = editing(write, [replace(first.statement, () => staging.table(columns, rows))]);
  const edit = replace(declared, withClause(kept.map(staged)));
  return { sql: editing(write, [edit])({ start: 0, stop: host.sql.length }) };
}

function withClause(tables: readonly string[]): string {
  return tables.length > 0 ? `WITH ${tables.join(', ')} ` : '';
}

function ownText({ write }: Survey, { statement }: CommonTable, follows: boolean): string {
  if (follows && statement.with) throw refuse('that has a WITH of its own, and uses the outer one');
  return write(statement);
}

/** The common tables among some nodes or named by them, at any remove, but not by way of `end`. */
function reachedFrom({ tables }: With, nodes: readonly Node[], end?: CommonTable): CommonTable[] {
  const reached = new Set(nodes);
  // A set's iterator also visits what is added on the way.
  for (const node of reached) {
    for (const { name } of node === end ? [] : findAll(node, 'table')) {
      const named = tables.find((it) => it.name.name === name.name.name && it.stop <= name.start);
      if (named && name.qualifiers.length === 0) reached.add(named);
    }
  }
  return tables.filter((it) => reached.has(it));
}

/** Views and routines on the server read tables that the statement does not name, though none that is sharded. */
function isReadByCode(
  { catalog }: Survey,
  { name, placement }: BoundTable['table'],
  tables: readonly BoundTable[],
  calls: readonly Call[],
): boolean {
  if (placement.kind === 'partitioned') return false;
  return [
    ...tables.flatMap(({ table }) =>
      table.code.flatMap(({ on, text }) => (on === 'read' ? text : [])),
    ),
    ...calls.flatMap((call) => catalog.routine(call.name.name.name)?.code ?? []),
  ]
    .flatMap((code) => catalog.codeBehind(code))
    .some((code) => code.toLowerCase().includes(name.toLowerCase()));
}

/** Triggers and foreign keys take effect only when the whole statement has run. */
function affects({ table }: BoundTable, node: Node, other: BoundTable): boolean {
  const refersTo = (from: BoundTable['table'], name: string): boolean =>
    from.parts.some(({ references: to }) => to?.name === name && (other.written || to.acts));
  if (other.table.name === table.name || hasTriggers(table)) return true;
  // A write through a view changes some table behind it.
  if (table.code.some(({ on }) => on === 'read') && other.table.placement.kind === 'whole')
    return true;
  const onlyAdds = node.kind === 'insert' && !node.onConflict?.assignments.length;
  return (
    (!onlyAdds && refersTo(other.table, table.name)) ||
    (node.kind !== 'delete' && other.written && refersTo(table, other.table.name))
  );
}

async function returnedBy(
  survey: Survey,
  common: CommonTable,
  sql: string,
): Promise<StagedColumn[]> {
  const block = survey.blocks.find(({ node }) => node === common.statement);
  const { outputs } = required(block, "a common table's block");
  return (await survey.host.describe(sql)).map((described, at) => {
    const { name } = described;
    const carrier = carrierOf(survey, outputs?.[at]?.column) ?? survey.staging.computed(described);
    if (carrier?.fetch(name) === name) return { name, carrier };
    throw new Refusal(
      `a write inside WITH that returns the computed value "${name}"`,
      'Return the columns, and compute it outside.',
    );
  });
}
