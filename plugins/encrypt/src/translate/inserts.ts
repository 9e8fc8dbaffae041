import type { Expression, Insert, MergeBranch, QueryBody, Select, Target } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Output } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { noValue, type Encrypted } from '../column.ts';
import { anyOfGroup, valueOfTerm } from './forms.ts';
import { rewriteItems } from './items.ts';
import type { Rewriting, Write } from './rewriting.ts';
import { append, mismatch, rewriteBatch, rewriteRow, type Secrets } from './rows.ts';
import { copied, storedColumns, storedValues, targetOf } from './values.ts';

export function rewriteInserts(rewriting: Rewriting): void {
  const { ast } = rewriting.statement;
  for (const insert of findAll(ast, 'insert')) rewriteInsert(rewriting, insert);
  for (const branch of findAll(ast, 'mergeBranch')) rewriteBranch(rewriting, branch);
}

/** A new row has to give each column that its server would otherwise fill with a blank. */
export function requireValues({ statement, lineage }: Rewriting): void {
  const { ast, insert, target } = statement;
  if (!insert || !target) return;
  const [first] = ast.kind === 'insert' && ast.source ? armsOf(ast.source) : [];
  const isEmpty = first?.kind === 'values' && first.rows[0]?.elements.length === 0;
  const assigned = ast.kind === 'copy' ? findAll(ast, 'target') : [];
  const given = [...(isEmpty ? [] : insert.columns), ...assigned.map(({ column }) => column.name)];
  for (const column of target.columns) {
    const secret = lineage.ofColumn(column);
    if (secret?.fillsBlank && secret.shown.default === undefined && !given.includes(column.name))
      throw noValue(secret, 'nothing');
  }
}

function rewriteInsert(rewriting: Rewriting, insert: Insert): void {
  const { lineage, statement } = rewriting;
  const { columns, source, rowAlias } = insert;
  const table = required(
    statement.tables.find(({ node }) => node === insert.table),
    'a table',
  );
  const some = table.columns.map(lineage.ofColumn).find((secret) => secret !== undefined);
  if (!some || !source) return;
  if (rowAlias?.columns.length)
    lineage.refuse('a row alias that renames', some, 'Leave its list out.');
  const arms = armsOf(source);
  const [first] = arms;
  const row = first?.kind === 'values' ? first.rows[0] : undefined;
  if (row?.elements.length === 0) return;

  if (row && columns[0] && columns[0].start >= row.start) {
    columns.forEach((target, at) => {
      const [secret, value] = [targetOf(rewriting, target), required(row.elements[at], 'a value')];
      // An expression's span leaves its parentheses out, so only the value's own text can go.
      if (secret) assign(rewriting, target, value, secret, row.stop);
    });
    return;
  }
  const width = row?.elements.length ?? (first && lineage.blockOf(first)?.outputs?.length);
  const secrets =
    columns.length > 0 ? rewriteList(rewriting, columns) : addList(rewriting, insert, width, some);
  if (secrets.every((secret) => !secret) || rewriteBatch(rewriting, source, secrets)) return;
  for (const arm of arms) {
    if (arm.kind === 'select') rewriteSelect(rewriting, arm, secrets, some);
    else
      for (const { elements, stop } of arm.rows) rewriteRow(rewriting, elements, stop - 1, secrets);
  }
  const distinct = findAll(source, 'setOperation').some(
    ({ all, operator }) => !all || operator !== 'union',
  );
  const randomised = secrets.find((secret) => secret?.cipher.encryptor.randomised);
  if (randomised && distinct)
    lineage.refuse('a set operation that compares the rows for', randomised, 'Use UNION ALL.');
}

function armsOf(body: QueryBody): Exclude<QueryBody, { kind: 'query' | 'setOperation' }>[] {
  if (body.kind === 'query') return armsOf(body.body);
  return body.kind === 'setOperation' ? [...armsOf(body.left), ...armsOf(body.right)] : [body];
}

/** MySQL's `INSERT ... SET`. */
function assign(
  rewriting: Rewriting,
  target: Target,
  value: Expression,
  secret: Encrypted,
  end: number,
): void {
  const [name = '', ...helpers] = storedColumns(rewriting, secret);
  const [cipher, ...others] = storedValues(rewriting, value, secret);
  rewriting.replace(target.column, () => name);
  rewriting.replace(value, required(cipher, 'a value'));
  append(
    rewriting,
    end,
    others.map((write, at) => (context) => `${helpers[at] ?? ''} = ${write(context)}`),
  );
}

function rewriteList(rewriting: Rewriting, targets: readonly Target[]): Secrets {
  const secrets = targets.map((target) => targetOf(rewriting, target));
  const helpers = targets.flatMap(({ column }, at) => {
    const secret = secrets[at];
    const [name, ...others] = secret ? storedColumns(rewriting, secret) : [];
    if (name !== undefined) rewriting.replace(column, () => name);
    return others.map((other) => () => other);
  });
  append(rewriting, required(targets.at(-1), 'a column').stop, helpers);
  return secrets;
}

/** The table's stored columns are not those that the client has in mind. */
function addList(
  rewriting: Rewriting,
  insert: Insert,
  width: number | undefined,
  some: Encrypted,
): Secrets {
  const { lineage, statement, dialect } = rewriting;
  if (width === undefined)
    return lineage.refuse('an INSERT with no list of columns, beside', some, 'List them.');
  const { table } = required(
    statement.tables.find(({ node }) => node === insert.table),
    'a table',
  );
  const all = table.columns.filter(({ invisible }) => !invisible).map(({ name }) => name);
  const names =
    (statement.root.node === insert ? statement.insert?.columns : undefined) ?? all.slice(0, width);
  const generated = table.placement.kind === 'partitioned' && table.placement.generated ? 1 : 0;
  if (!dialect.supply.shortRows && names.length < all.length - generated) throw mismatch(insert);

  const secrets = names.map((name) => lineage.written(name, insert));
  const stored = secrets.map((secret) => (secret ? storedColumns(rewriting, secret) : []));
  const listed = [
    ...names.map((name, at) => stored[at]?.[0] ?? dialect.syntax.identifier(name, true)),
    ...stored.flatMap((each) => each.slice(1)),
  ];
  rewriting.insert(insert.table.stop, () => ` (${listed.join(', ')}) `);
  if (width !== names.length) throw mismatch(insert);
  return secrets;
}

function rewriteSelect(
  rewriting: Rewriting,
  select: Select,
  secrets: Secrets,
  some: Encrypted,
): void {
  const { lineage } = rewriting;
  const outputs = lineage.blockOf(select)?.outputs;
  if (!outputs)
    return lineage.refuse('a star whose columns it cannot list, for', some, 'List them.');
  if (outputs.length !== secrets.length) throw mismatch(select);
  rewriting.claimed.add(select);

  function writesOf(output: Output, at: number): Write[] {
    const [secret, value] = [secrets[at], valueOfTerm(rewriting, output)];
    if (!secret)
      return value
        ? lineage.refuse(
            'a copy into a plain column of',
            value.secret,
            'Select the values first, then write them.',
          )
        : [];
    const { cipher, parts, plain } = secret;
    if (select.distinct && (cipher.encryptor.randomised ?? cipher.confusable))
      lineage.refuse(
        'DISTINCT in the rows for',
        secret,
        'Select the values first, then write them.',
      );
    if (value) {
      const grouped = lineage.keys.some(({ term }) => term.column === output.column);
      const source = grouped ? anyOfGroup(value) : value;
      return [
        ...parts.map((part) => copied(rewriting, source, secret, part)),
        ...(plain === undefined ? [] : [() => 'NULL']),
      ];
    }
    return output.expression
      ? storedValues(rewriting, output.expression, secret)
      : lineage.refuse(
          'a copy from a plain column into',
          secret,
          'Select the values first, then write them.',
        );
  }
  const writes = outputs.map(writesOf);
  const helpers = writes.flatMap((each) => each.slice(1));
  rewriteItems(
    rewriting,
    select,
    outputs,
    writes.map(([cipher]) => cipher),
    helpers,
  );
}

function rewriteBranch(rewriting: Rewriting, branch: MergeBranch): void {
  const { lineage, statement } = rewriting;
  const { action, columns, values, stop } = branch;
  const some = statement.target?.columns
    .map(lineage.ofColumn)
    .find((secret) => secret !== undefined);
  if (action !== 'insert' || values.length === 0) return;
  if (columns.length > 0) rewriteRow(rewriting, values, stop - 1, rewriteList(rewriting, columns));
  else if (some) lineage.refuse('an INSERT with no list of columns, beside', some, 'List them.');
}
