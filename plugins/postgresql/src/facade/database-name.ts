import type { Call, Expression, Node } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { StatementContext } from '@shardloom/spi';
import { asksForDatabase } from '../dialect/routines.ts';
import { quoteName, quoteText } from '../dialect/syntax.ts';
import { insert, replace, type Edit } from './edits.ts';

/** Which argument names a database, counted from the end. */
const takesDatabase = new Map([
  ['pg_database_size', -1],
  ['has_database_privilege', -2],
]);

/** Gives the logical name where a statement asks for its database, and takes it where it names one. */
export function databaseEdits(root: Node, { database, catalog }: StatementContext): Edit[] {
  const logical = `CAST(${quoteText(database)} AS pg_catalog.name)`;
  const isBuiltIn = ({ name: { qualifiers, name } }: Call): boolean =>
    qualifiers.length > 0
      ? qualifiers.at(-1)?.name === 'pg_catalog'
      : catalog.routine(name.name)?.code === undefined;

  return findAll(root, 'call').flatMap((call): Edit[] => {
    const { name } = call.name.name;
    if (asksForDatabase.test(name) && call.args.length === 0 && isBuiltIn(call)) {
      const table = findAll(root, 'functionTable').find(({ calls }) => calls.includes(call));
      // A subquery hands its column's name on, as the call would have.
      if (!table) return [replace(call, `(SELECT ${logical} AS "${name}")`)];
      return [replace(call, logical), ...(table.alias ? [] : [insert(table.stop, ` "${name}" `)])];
    }
    const position = takesDatabase.get(name);
    const argument = position === undefined ? undefined : call.args.at(position);
    if (!argument || !isName(argument) || !isBuiltIn(call)) return [];
    const physical = `CASE given WHEN ${logical} THEN pg_catalog.current_database() ELSE given END`;
    return [
      insert(argument.start, `(SELECT ${physical} FROM CAST(`),
      insert(argument.stop, ' AS pg_catalog.name) given)'),
    ];
  });
}

/** These functions also take an oid, which needs no change. */
function isName(argument: Expression): boolean {
  switch (argument.kind) {
    case 'literal':
      return argument.type === 'string';
    case 'cast':
      return /^(name|text|varchar)$/.test(argument.type.name);
    case 'column':
      return /name$|_catalog$/.test(argument.name.name);
    case 'call':
      return asksForDatabase.test(argument.name.name.name);
    default:
      return argument.kind === 'parameter';
  }
}

/** A server takes only its own name before a schema's, and needs none. */
export function qualifierEdits(root: Node, { database }: StatementContext): Edit[] {
  const lists = [
    ...[...findAll(root, 'table'), ...findAll(root, 'call')].map(({ name }) => name.qualifiers),
    ...[...findAll(root, 'column'), ...findAll(root, 'star')].map(({ qualifiers }) =>
      qualifiers.slice(0, -1),
    ),
  ];
  return lists.flatMap(([first, schema]) =>
    schema && first?.name === database
      ? [replace({ start: first.start, stop: schema.start }, '')]
      : [],
  );
}

const takesTableName = /^(to_reg(class|type)|pg_get_serial_sequence)$/;

/** ORMs put a table's full name together from `information_schema`, and then look it up. */
export function builtNameEdits(root: Node, { database }: StatementContext): Edit[] {
  const names = [
    ...findAll(root, 'cast').flatMap(({ operand, type }) =>
      /^reg(class|type)$/.test(type.name) ? [operand] : [],
    ),
    ...findAll(root, 'call').flatMap(({ name, args }) =>
      takesTableName.test(name.name.name) ? args.slice(0, 1) : [],
    ),
  ];
  return names.filter(isBuiltText).flatMap(({ start, stop }) => {
    const spellings = [quoteName(database), database].map((name) =>
      name.replace(/[ -/:-@[-^`{-~]/g, '\\$&'),
    );
    const part = '(("[^"]*")+|[^."]+)';
    const prefix = `^(${spellings.join('|')})[.](?=${part}[.]${part}$)`;
    return [
      insert(start, ' pg_catalog.regexp_replace('),
      insert(stop, `, ${quoteText(prefix)}, '')`),
    ];
  });
}

function isBuiltText(expression: Expression): boolean {
  return expression.kind === 'binary'
    ? expression.operator === '||'
    : expression.kind === 'call' && /^(concat(_ws)?|format)$/.test(expression.name.name.name);
}
