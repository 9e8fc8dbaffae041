import type { RunQuery } from '@shardloom/spi';

// Nothing here has a double quote, a backslash, an empty string or `||`, which SQL modes redefine.
// MariaDB fills each view of information_schema anew for a query, and quickly only when it is given
// one database, so the views are read one by one and joined by the caller.

export type Row<Field extends string> = Readonly<Record<Field, string | undefined>>;

async function ask<Field extends string>(
  run: RunQuery,
  fields: Readonly<Record<Field, string>>,
  rest: string,
): Promise<Row<Field>[]> {
  const names = Object.keys(fields);
  const rows = await run(`SELECT ${Object.values(fields).join(', ')} ${rest}`);
  return rows.map(
    (row) =>
      Object.fromEntries(names.map((name, at) => [name, row[at] ?? undefined])) as Row<Field>,
  );
}

const own = (view: string, schema: string, rest = ''): string =>
  `FROM information_schema.${view} WHERE ${schema} = DATABASE() ${rest}`;

const sessionFields = {
  database: 'DATABASE()',
  user: 'CURRENT_USER()',
  version: '@@version',
  sqlMode: '@@global.sql_mode',
};
export type SessionRow = Row<keyof typeof sessionFields>;
export const session = (run: RunQuery): Promise<SessionRow[]> => ask(run, sessionFields, '');

export const databases = (run: RunQuery): Promise<Row<'name' | 'collation'>[]> =>
  ask(
    run,
    { name: 'schema_name', collation: 'default_collation_name' },
    'FROM information_schema.schemata',
  );

export const collations = (run: RunQuery): Promise<Row<'name' | 'charset' | 'isDefault'>[]> =>
  ask(
    run,
    { name: 'collation_name', charset: 'character_set_name', isDefault: 'is_default' },
    'FROM information_schema.collations',
  );

export const systemColumns = (run: RunQuery): Promise<Row<'table' | 'name'>[]> =>
  ask(
    run,
    { table: 'table_name', name: 'column_name' },
    `FROM information_schema.columns WHERE table_schema = 'information_schema' ORDER BY ordinal_position`,
  );

const tableFields = {
  table: 'table_name',
  type: 'table_type',
  engine: 'engine',
  collation: 'table_collation',
  comment: 'table_comment',
};
export type TableRow = Row<keyof typeof tableFields>;
export const tables = (run: RunQuery): Promise<TableRow[]> =>
  ask(run, tableFields, own('tables', 'table_schema', `AND table_type <> 'TEMPORARY'`));

const columnFields = {
  table: 'table_name',
  name: 'column_name',
  type: 'column_type',
  collation: 'collation_name',
  nullable: 'is_nullable',
  default: 'column_default',
  extra: 'extra',
  generation: 'generation_expression',
  comment: 'column_comment',
};
export type ColumnRow = Row<keyof typeof columnFields>;
export const columns = (run: RunQuery): Promise<ColumnRow[]> =>
  ask(run, columnFields, own('columns', 'table_schema', 'ORDER BY ordinal_position'));

const indexFields = {
  table: 'table_name',
  name: 'index_name',
  nonUnique: 'non_unique',
  method: 'index_type',
  column: 'column_name',
  prefix: 'sub_part',
  direction: 'collation',
  expression: 'expression',
};
export type IndexRow = Row<keyof typeof indexFields>;
export const indexes = (run: RunQuery, mariadb: boolean): Promise<IndexRow[]> =>
  ask(
    run,
    mariadb ? { ...indexFields, expression: 'NULL' } : indexFields,
    own('statistics', 'table_schema', 'ORDER BY seq_in_index, index_name'),
  );

const referenceFields = {
  table: 'table_name',
  name: 'constraint_name',
  column: 'column_name',
  target: 'referenced_column_name',
};
export type ReferenceRow = Row<keyof typeof referenceFields>;
export const references = (run: RunQuery): Promise<ReferenceRow[]> =>
  ask(
    run,
    referenceFields,
    own(
      'key_column_usage',
      'table_schema',
      'AND referenced_column_name IS NOT NULL ORDER BY ordinal_position, constraint_name',
    ),
  );

const ruleFields = {
  table: 'table_name',
  name: 'constraint_name',
  parent: 'referenced_table_name',
  onUpdate: 'update_rule',
  onDelete: 'delete_rule',
};
export type RuleRow = Row<keyof typeof ruleFields>;
export const referenceRules = (run: RunQuery): Promise<RuleRow[]> =>
  ask(run, ruleFields, own('referential_constraints', 'constraint_schema'));

const checkFields = {
  table: 'table_name',
  name: 'constraint_name',
  clause: 'check_clause',
  level: 'level',
  enforced: 'enforced',
};
export type CheckRow = Row<keyof typeof checkFields>;
export const checks = (run: RunQuery, mariadb: boolean): Promise<CheckRow[]> =>
  ask(
    run,
    mariadb ? { ...checkFields, enforced: 'NULL' } : { ...checkFields, level: 'NULL' },
    mariadb
      ? own('check_constraints', 'constraint_schema')
      : own(
          'check_constraints JOIN information_schema.table_constraints USING (constraint_schema, constraint_name)',
          'constraint_schema',
          `AND constraint_type = 'CHECK'`,
        ),
  );

export type CodeRow = Row<'table' | 'body'>;
export const views = (run: RunQuery): Promise<CodeRow[]> =>
  ask(run, { table: 'table_name', body: 'view_definition' }, own('views', 'table_schema'));

export const triggers = (run: RunQuery): Promise<CodeRow[]> =>
  ask(
    run,
    { table: 'event_object_table', body: 'action_statement' },
    own('triggers', 'event_object_schema'),
  );

const routineFields = {
  name: 'routine_name',
  type: 'routine_type',
  deterministic: 'is_deterministic',
  body: 'routine_definition',
};
export type RoutineRow = Row<keyof typeof routineFields>;
export const routines = (run: RunQuery): Promise<RoutineRow[]> =>
  ask(run, routineFields, own('routines', 'routine_schema'));

export type ParameterRow = Row<'routine' | 'name'>;
export const parameters = (run: RunQuery): Promise<ParameterRow[]> =>
  ask(
    run,
    { routine: 'specific_name', name: 'parameter_name' },
    own('parameters', 'specific_schema', 'AND ordinal_position > 0'),
  );

/** In the order in which they come. */
export function groupBy<Field extends string, Each extends Row<Field>>(
  rows: readonly Each[],
  field: Field,
): Map<string, [Each, ...Each[]]> {
  const groups = new Map<string, [Each, ...Each[]]>();
  for (const row of rows) {
    const key = row[field] ?? '';
    const group = groups.get(key);
    if (group) group.push(row);
    else groups.set(key, [row]);
  }
  return groups;
}
