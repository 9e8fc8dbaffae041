import type { Query, QueryBody, Select } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Constant, SqlParser } from '@shardloom/spi';
import { Refusal, SqlError } from '@shardloom/spi';
import { applyEdits, withoutSchemas, type Edit } from './edits.ts';
import type { Running, Sourced } from './statement.ts';
import { quotedNumbers, requireAlike, widerFloats } from './unlike.ts';

export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;
export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export const inputName = (position: number): string => `shardloom_input_${position}`;

/** Any other could read a file that is no table, or the engine's own state. */
const tableFunctions = /^(generate_series|unnest|range)$/;
const quotesAndComments = /"(?:[^"]|"")*"|`((?:[^`]|``)*)`|\/\*.*?\*\/|(?:--|#)[^\n]*/gs;

export function constantSql(constant: Constant | undefined): string {
  if (!constant)
    throw new Refusal('a parameter of this type in a query of a source', 'Send it as text.');
  if (constant.kind === 'null') return 'NULL';
  const bare =
    constant.kind === 'boolean' ||
    (constant.kind === 'number' && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(constant.text));
  return bare ? `(${constant.text})` : quoteText(constant.text);
}

/** A parameter keeps its type, or a double's 2 would divide as a whole number does. */
export function parameterSql(
  { mounts }: Sourced,
  type: number | undefined,
  constant: Constant | undefined,
): string {
  const value = constantSql(constant);
  const name = type ? mounts.dialect.sources.typeOf({ type }) : 'text';
  // The engine gives these the type that their place or their digits call for.
  if (/^(text|json)$/.test(name) || (/int$/.test(name) && constant?.kind === 'number'))
    return value;
  if (name !== 'decimal') return `CAST(${value} AS ${name})`;
  return /^(NULL|\(-?\d{1,18}\))$/.test(value) ? `CAST(${value} AS decimal(18, 0))` : value;
}

/** The query in standard SQL, over inputs that are named by the positions of its references. */
export function engineSql(
  statement: Sourced & Partial<Pick<Running, 'constants'>>,
  query: Query,
  parameter: (index: number) => string,
): string {
  const { sql, references, parser } = statement;
  const inQuery = ({ start, stop }: Edit): boolean => start >= query.start && stop <= query.stop;
  requirePlain(query);
  requireAlike(statement, query);
  const { slots } = parser.fingerprint(sql);
  const literals = slots.flatMap((start, at): Edit | [] => {
    const stop = slots[at + 1];
    if (at % 2 === 1 || stop === undefined) return [];
    const { type, value } = parser.readLiteral(sql.slice(start, stop));
    if (type === 'bits')
      throw new Refusal('a binary literal in a query of a source', 'Write it as text.');
    return {
      start,
      stop,
      text: type === 'string' || type === 'national' ? ` ${quoteText(value)} ` : value,
    };
  });
  const edits: Edit[] = [
    ...quotedNumbers(statement, query),
    ...widerFloats(statement, query),
    ...literals,
    ...findAll(query, 'parameter').map(({ start, stop, index }) => ({
      start,
      stop,
      text: ` ${parameter(index)} `,
    })),
    ...references.map(({ node: { name, alias } }, at) => ({
      ...name,
      text: inputName(at) + (alias ? ' ' : ` AS ${quoteName(name.name.name)} `),
    })),
    ...findAll(query, 'select').flatMap(({ form, start, from: [table] }) =>
      form === 'table' && table ? { start, stop: table.start, text: 'SELECT * FROM ' } : [],
    ),
    ...withoutSchemas(statement, /^information_schema$/i),
    ...quotedNames(statement, query),
    ...escapes(query),
    ...names(statement, firstSelect(query)),
    ...serverFacts(statement, query),
  ].filter(inQuery);
  const write = (span: Pick<Edit, 'start' | 'stop'>, more: readonly Edit[] = []): string =>
    applyEdits(sql, span, [...more, ...edits], (text) =>
      text.replace(quotesAndComments, (piece, ticked: string | undefined) =>
        ticked !== undefined
          ? quoteName(ticked.replaceAll('``', '`'))
          : piece.startsWith('"')
            ? piece
            : blanked(parser, piece),
      ),
    );
  const limits = findAll(query, 'limit').flatMap(({ start, stop, count, offset }) =>
    typeof count === 'object' &&
    offset &&
    /^limit\b/i.test(sql.slice(start, stop)) &&
    offset.start < count.start
      ? { start, stop, text: `LIMIT ${write(count)} OFFSET ${write(offset)}` }
      : [],
  );
  return write({ start: query.start, stop: query.stop }, limits);
}

/** Dialects differ on what a comment is and where it ends. The engine must get no text that the parser has not seen. */
function blanked(parser: SqlParser, comment: string): string {
  try {
    if (parser.parse(comment).statements.length === 0) return ' ';
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
  }
  throw new Refusal(
    'a nested comment, or # or -- as operators, in a query of files',
    'Write it another way.',
  );
}

function requirePlain(query: Query): void {
  const calls = findAll(query, 'functionTable').flatMap((table) => table.calls);
  const stray = calls.find(
    (call) => call.kind !== 'call' || !tableFunctions.test(call.name.name.name),
  );
  const writes = findAll(query, 'commonTable').some(({ statement }) => statement.kind !== 'query');
  if (stray ?? writes)
    throw new Refusal(
      'a table function or a write in a query of files',
      'Put the file in the folder, and name it as a table.',
    );
}

/** An engine has keywords of its own, such as `at`. */
function quotedNames({ sql, mounts }: Sourced, query: Query): Edit[] {
  const owners = [...findAll(query, 'table'), ...findAll(query, 'derived')];
  const all = [
    ...findAll(query, 'column').flatMap(({ qualifiers, name }) => [...qualifiers, name]),
    ...findAll(query, 'join').flatMap(({ using }) => using),
    ...findAll(query, 'selectItem').flatMap(({ alias }) => alias ?? []),
    ...owners.flatMap(({ alias }) => alias?.name ?? []),
  ];
  const keepsCase = mounts.dialect.semantics.names.partsIgnoreCase;
  return all
    .filter(({ quoted }) => !quoted)
    .map(({ start, stop, name }) => ({
      start,
      stop,
      text: quoteName(keepsCase ? sql.slice(start, stop) : name),
    }));
}

/** An engine has no escape character of its own. */
function escapes(query: Query): Edit[] {
  return findAll(query, 'like').flatMap(({ operator, pattern, escape, stop }) => {
    const plain = pattern.kind === 'literal' && !pattern.value.includes('\\');
    return escape || plain || operator === 'similar to'
      ? []
      : { start: stop, stop, text: " ESCAPE '\\' " };
  });
}

function firstSelect(body: QueryBody): Select | undefined {
  if (body.kind === 'query') return firstSelect(body.body);
  if (body.kind === 'setOperation') return firstSelect(body.left);
  return body.kind === 'select' ? body : undefined;
}

/** Expressions get the names that the client's dialect gives them. */
function names({ mounts, sql }: Sourced, select: Select | undefined): Edit[] {
  const { semantics } = mounts.dialect;
  return (select?.items ?? []).flatMap(({ alias, expression, start, stop }) => {
    if (alias || expression.kind === 'column' || expression.kind === 'star') return [];
    const name = semantics.namedByText?.(expression)
      ? sql.slice(start, stop)
      : semantics.outputName(expression);
    return { start: stop, stop, text: ` AS ${quoteName(name || sql.slice(start, stop))} ` };
  });
}

/** What clients ask of a server as they connect, for a logical database that has none. */
function serverFacts({ session, mounts }: Sourced, query: Query): Edit[] {
  const { serverSettings: server } = session;
  const facts = new Map([
    [
      'version',
      server.get('version') ?? `PostgreSQL ${server.get('server_version') ?? ''} (Shardloom)`,
    ],
    ...['database', 'schema', 'current_database'].map((name) => [name, mounts.database] as const),
  ]);
  const written = (value: string | undefined): string =>
    value === undefined ? 'NULL' : /^\d+$/.test(value) ? value : quoteText(value);
  return [
    ...findAll(query, 'variable').map(({ start, stop, name }) => ({
      start,
      stop,
      text: written(server.get(name)),
    })),
    ...findAll(query, 'call').flatMap(({ start, stop, name: { name } }) =>
      facts.has(name.name) ? { start, stop, text: written(facts.get(name.name)) } : [],
    ),
  ];
}
