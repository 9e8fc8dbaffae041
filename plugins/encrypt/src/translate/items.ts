import type { Select, SelectItem, Write as WriteStatement } from '@shardloom/ast';
import type { Output } from '@shardloom/spi';
import { Refusal, required } from '@shardloom/spi';
import { spellingOf, starred } from './forms.ts';
import { list, type Rewriting, type Write } from './rewriting.ts';

/**
 * Replaces the columns of a select list for which `writes` has something, under their own names,
 * and puts `extra` after them all. A star that covers one is spelt out.
 */
export function rewriteItems(
  rewriting: Rewriting,
  owner: Select | Exclude<WriteStatement, { kind: 'joinedWrite' }>,
  outputs: readonly Output[],
  writes: readonly (Write | undefined)[],
  extra: readonly Write[] = [],
): void {
  const { syntax, semantics } = rewriting.dialect;
  const items = owner.kind === 'select' ? owner.items : owner.returning;
  const isTable = owner.kind === 'select' && owner.form === 'table';

  function rewriteItem(item: SelectItem, { name }: Output, write: Write): void {
    const { expression, alias } = item;
    if (alias || semantics.namedByText?.(expression)) {
      rewriting.replace(expression, write);
      return;
    }
    rewriting.replace(item, (context) => {
      const own =
        expression.kind === 'column'
          ? context.typed(expression.name)
          : syntax.identifier(name || '?column?', true);
      return `${write(context)} AS ${own}`;
    });
  }

  function spelt(output: Output, write: Write | undefined): Write {
    if (outputs.some((other) => isConfused(output, other)))
      throw new Refusal(
        `a star over an encrypted column and two called "${output.name}"`,
        'List the columns.',
      );
    if (isWidened(rewriting, output))
      throw new Refusal(
        `a star over an encrypted column and a USING column "${output.name}" of two types`,
        'List the columns.',
      );
    if (!write) return starred(rewriting, output);
    const name = spellingOf(rewriting, required(output.column, "a star's column"));
    return (context) => `${write(context)} AS ${syntax.identifier(name(context), true)}`;
  }

  let position = 0;
  for (const run of runsOf(items)) {
    const [first] = run;
    const from = position;
    if (first.expression.kind === 'star') {
      while (position < outputs.length && !outputs[position]?.expression) position++;
    } else position++;
    const own = writes.slice(from, position);
    if (own.every((write) => !write)) continue;
    if (first.expression.kind !== 'star') {
      rewriteItem(first, required(outputs[from], 'an output'), required(own[0], 'a value'));
      continue;
    }
    const columns = list([
      ...outputs.slice(from, position).map((output, at) => spelt(output, own[at])),
      ...(isTable ? extra : []),
    ]);
    const span = { start: first.start, stop: required(run.at(-1), 'an item').stop };
    rewriting.replace(span, isTable ? (context) => `SELECT ${columns(context)} FROM` : columns);
  }
  if (extra.length > 0 && !isTable)
    rewriting.insert(
      required(items.at(-1), 'an item').stop,
      (context) => `, ${list(extra)(context)} `,
    );
}

/** Stars that follow each other make one run, since their outputs do not tell where each ends. */
function runsOf(items: readonly SelectItem[]): [SelectItem, ...SelectItem[]][] {
  const runs: [SelectItem, ...SelectItem[]][] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last?.[0].expression.kind === 'star' && item.expression.kind === 'star') last.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** Only a star can tell apart two columns of one subquery, or one of USING from its namesake. */
function isConfused({ name, column, owner }: Output, other: Output): boolean {
  if (column?.base !== undefined || other.expression !== undefined || other.column === column)
    return false;
  return other.name === name && (owner === undefined || owner === other.owner);
}

/** Such a column may have the other side's type, which it would lose by being named through one side. */
function isWidened({ statement }: Rewriting, { owner, column }: Output): boolean {
  const own = owner === undefined ? column?.base?.column : undefined;
  if (!own) return false;
  return statement.tables.some(({ table }) =>
    table.columns.some(({ name, type }) => name === own.name && type.name !== own.type.name),
  );
}
