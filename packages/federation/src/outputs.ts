import type { SelectItem, Star } from '@shardloom/ast';
import type { Block, BoundColumn, Output } from '@shardloom/spi';
import { nameOf, type Survey } from './survey.ts';
import { append, contains, replace, type Edit } from './text.ts';

/** The columns that each star of a select list stands for. Unset if that is not known. */
export function starsOf({ select, outputs }: Block): Map<Star, Output[]> | undefined {
  if (!select || !outputs) return undefined;
  const stars = new Map<Star, Output[]>();
  let at = 0;
  for (const { expression } of select.items) {
    if (expression.kind !== 'star') at++;
    else {
      // A star's columns have no expression, and end where one of them comes again.
      const own: Output[] = [];
      const owner = expression.qualifiers.length > 0 ? outputs[at]?.owner : undefined;
      for (let next; (next = outputs[at]) && !next.expression; at++) {
        const { column } = next;
        if (own.some((it) => it.column === column) || (owner !== undefined && next.owner !== owner))
          break;
        own.push(next);
      }
      stars.set(expression, own);
    }
  }
  return at === outputs.length && [...stars.values()].every(({ length }) => length > 0)
    ? stars
    : undefined;
}

/** How the statement itself would name one of a star's columns. */
export function starColumn({ quote }: Survey, { name, owner }: Output): string {
  const qualifier = typeof owner === 'object' ? nameOf(owner) : owner;
  return qualifier === undefined ? quote(name) : `${quote(qualifier)}.${quote(name)}`;
}

export function expandStar(
  survey: Survey,
  star: Star,
  outputs: readonly Output[],
  rename: (column: BoundColumn) => string | undefined,
): Edit {
  const items = outputs.map((output) => {
    const renamed = output.column && rename(output.column);
    return `${renamed ?? starColumn(survey, output)} AS ${survey.quote(output.name)}`;
  });
  return replace(star, ` ${items.join(', ')} `);
}

/** Gives an alias to each item of a select list that would get another name from these edits. */
export function keepNames(
  survey: Survey,
  items: readonly SelectItem[],
  edits: readonly Edit[],
): Edit[] {
  const { semantics } = survey.dialect;
  return items.flatMap((item) => {
    const { alias, expression } = item;
    const expands =
      expression.kind === 'star' || (expression.kind === 'field' && !expression.field);
    const isNamed = alias !== undefined || edits.some(({ of }) => of === item);
    if (isNamed || expands || !edits.some((edit) => contains(item, edit.of ?? edit))) return [];
    const byText = semantics.namedByText?.(expression) === true;
    const name = byText
      ? survey.host.sql.slice(item.start, item.stop)
      : semantics.outputName(expression);
    return name === '*' ? [] : append(item, ` AS ${survey.quote(name)} `);
  });
}
