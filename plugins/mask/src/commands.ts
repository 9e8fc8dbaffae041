import type { AlterAction, Statement } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { StatementContext, Translation } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { censor } from './censor.ts';
import { isDerived, type Rules } from './rule.ts';

/** Refuses DDL that would take a column out from under its mask, or hand its values to code. */
export function checkCommand(
  statement: Statement,
  { catalog, searchPath }: StatementContext,
  rules: Rules,
): Translation | undefined {
  if (statement.kind !== 'alterTable' && statement.kind !== 'createIndex') return undefined;
  const table = statement.table.name.name.name;
  const masks = rules.get(table.toLowerCase());
  if (!masks) return undefined;
  const isMasked = ({ name }: { readonly name: string }): boolean => masks.has(name.toLowerCase());
  const refuse = (change: string): never => {
    throw new Refusal(
      `${change} a masked column of "${table}"`,
      'Make the change on the data sources.',
    );
  };

  const actions = statement.kind === 'alterTable' ? statement.actions : [];
  if (actions.some((action) => renamed(action).some(isMasked))) refuse('a new name for');
  // Without its formula, a column would keep its values and lose its mask.
  const { columns } = catalog.table(
    statement.table.name.qualifiers.at(-1)?.name,
    table,
    searchPath,
  );
  const derived = columns.filter((column) => isDerived(column, masks)).map(({ name }) => name);
  const changes = (action: AlterAction): boolean =>
    !/^(drop|rename)Column$|Constraint$/.test(action.type) &&
    'name' in action &&
    derived.includes(action.name.name);
  if (actions.some(changes)) refuse('a change to a column that is computed from');
  const reads = findAll(statement, 'column').some(
    ({ name }) => isMasked(name) || name.name === table,
  );
  if (!reads) return { restate: censor };
  // Only a new column is known to come from a masked one, and stays masked.
  const stores = actions.some(
    (action) => action.type !== 'addColumn' && action.type !== 'addConstraint',
  );
  const runsCode = findAll(statement, 'call').some(
    ({ name }) => catalog.routine(name.name.name)?.code !== undefined,
  );
  if (stores || runsCode || findAll(statement, 'cast').length > 0)
    refuse('a definition that converts or copies');
  return { restate: censor };
}

function renamed(action: AlterAction): { readonly name: string }[] {
  if (action.type === 'renameColumn') return [action.name];
  return action.type === 'redefineColumn' && action.column.name.name !== action.name.name
    ? [action.name]
    : [];
}
