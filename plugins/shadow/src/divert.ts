import type { Alternates, BoundStatement, Diversion, StatementContext } from '@shardloom/spi';
import { hintsIn, Refusal } from '@shardloom/spi';
import { filterTest } from './filters.ts';
import { insertedRows, mixed } from './inserts.ts';
import type { ShadowRule } from './rule.ts';
import type { Matching } from './values.ts';

const always: Diversion = { applies: () => true };

export function diverter(rule: ShadowRule): Alternates['divert'] {
  return (statement, marks, context) => {
    const listed = (statement?.tables ?? []).flatMap(
      ({ table }) => rule.tables.get(table.name.toLowerCase()) ?? [],
    );
    const byHint = statement
      ? [...rule.byDefault, ...listed.filter((algorithm) => algorithm.kind === 'hint')]
      : rule.forCommands;
    if (byHint.some((algorithm) => algorithm.matches(marks))) return always;

    // An engine reads each table by a statement of its own, which could go to another side than the rest.
    const readsValues = listed.some((it) => it.kind !== 'hint' && it.operation === 'select');
    if (readsValues && marks.hint('ENGINE') !== undefined)
      throw new Refusal(
        'a query in another engine of a table whose values can send it to the shadow',
        'Leave out the hint ENGINE.',
      );

    // A hint inside or after the statement diverts nothing, but shows what the client meant.
    const anywhere = hintsIn(marks.comments.map((comment) => `/*${comment}*/`).join(''));
    const said = (marks.hint('SHADOW') ?? anywhere('SHADOW'))?.toLowerCase();
    if (said !== undefined && said !== 'true' && said !== 'false')
      throw new Refusal('a statement whose SHADOW hint is neither true nor false', 'Correct it.');
    const byValue =
      statement && listed.length > 0
        ? valueDiversion({ rule, statement, context, vouched: said === 'false' })
        : undefined;
    if (said !== 'true' || (statement && !mayWrite(statement, context))) return byValue;
    return {
      applies(values) {
        if (byValue?.applies(values)) return true;
        throw new Refusal(
          'a write with the hint SHADOW that no shadow algorithm takes: it would change production data',
          marks.hint('SHADOW') === undefined
            ? 'Put the hint before the statement.'
            : 'Give its table an SQL_HINT algorithm, or set defaultShadowAlgorithmName.',
        );
      },
    };
  };
}

function valueDiversion(matching: Matching): Diversion | undefined {
  const filtered = filterTest(matching);
  const inserted = insertedRows(matching);
  if (inserted?.fields) {
    const check: Diversion['applies'] = (values) => {
      if (inserted.kind(values) !== 'shadow') return false;
      throw new Refusal(
        'a load with shadow rows into a production table: its place is chosen before its rows come',
        'Load shadow rows by themselves, with the hint SHADOW=true.',
      );
    };
    return { applies: () => false, rows: { wanted: inserted.fields, check } };
  }
  if (!inserted) return filtered && { applies: filtered };
  return {
    applies(values) {
      const byFilter = filtered?.(values) === true;
      const kind = inserted.kind(values, byFilter);
      if (byFilter && kind === 'production') throw mixed();
      return byFilter || kind === 'shadow';
    },
  };
}

function mayWrite({ tables, calls }: BoundStatement, context: StatementContext): boolean {
  const hasEffects = (name: string): boolean => {
    const routine = context.catalog.routine(name);
    if (routine?.code !== undefined) return routine.behaviour !== 'pure';
    return !routine || /^(next|set)val$/.test(name);
  };
  return (
    tables.some(({ written }) => written) || calls.some(({ name }) => hasEffects(name.name.name))
  );
}
