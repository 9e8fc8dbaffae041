import { findAll } from '@shardloom/ast';
import type { CellEdit, Planning, Translation } from '@shardloom/spi';
import { Refusal, required, trace } from '@shardloom/spi';
import { censor } from './censor.ts';
import { checkCopies } from './copies.ts';
import { guardOf, type Rules } from './rule.ts';
import { checkUse } from './uses.ts';

/** A server's samples of its tables, and functions that read whichever table they are told to. */
const sideDoors =
  /^(pg_stats\w*|pg_statistic(_ext_data)?|column_stat(istic)?s|pg_toast_\d+|(query|table|cursor|schema|database)_to_xml\w*|ts_stat|ts_rewrite|dblink\w*|crosstab\d?|pg_read_\w*file|lo_import|load_file|get_raw_page|pg_logical_slot_\w+)$/i;

/** Masks the result. The statement itself stays as it is, or is refused. */
export function translate(planning: Planning, rules: Rules): Translation | undefined {
  const { statement } = planning;
  const { ast, root } = statement;
  const names = [...findAll(ast, 'table'), ...statement.calls].map(({ name }) => name.name.name);
  const door = names.find((name) => sideDoors.test(name));
  if (door !== undefined)
    throw new Refusal(`"${door}", which could show a masked value`, 'Connect to the data source.');

  const lineage = trace(planning, guardOf(rules));
  if (!lineage) return undefined;
  const used = [...lineage.uses, ...lineage.keys].map(({ secret }) => secret);
  const [some] = [...used, ...lineage.outlets.flatMap(({ secrets }) => secrets)].filter(Boolean);
  if (some && ast.kind === 'explain' && planning.dialect.semantics.plansShowRows)
    lineage.refuse('EXPLAIN, which may show a value, of', some, 'Use PREVIEW, or leave it out.');
  const copies = checkCopies(planning, lineage);
  for (const use of lineage.uses) if (!copies.has(use.expression)) checkUse(planning, lineage, use);

  const { secrets = [] } = lineage.outlets.find(({ block }) => block === root) ?? {};
  const shown = secrets.find((secret) => secret !== undefined);
  if (shown && ast.kind === 'copy' && ast.endpoint === 'server')
    lineage.refuse("a copy into a server's file of", shown, 'Use COPY TO STDOUT.');
  // An engine would go on to filter, join and count what it takes for the real values.
  if (shown && statement.hint('ENGINE') !== undefined)
    lineage.refuse('a query in another engine of', shown, 'Leave out the hint ENGINE.');
  const cells = new Map<number, CellEdit>();
  secrets.forEach((secret, position) => {
    if (secret && ast.kind !== 'explain')
      cells.set(position, { column: secret.column, edit: secret.mask });
  });
  if (
    ast.kind === 'copy' &&
    ast.direction === 'to' &&
    !root.outputs &&
    ast.subject.kind === 'table'
  )
    throw new Refusal(
      `COPY of columns that "${required(statement.tables[0], 'a table').table.name}" does not have`,
      'Check their names.',
    );
  return { cells, restate: censor };
}
