import type { BoundStatement, Placement, Plugin, Route, RouteStep } from '@shardloom/spi';
import { definePlugin, Refusal } from '@shardloom/spi';
import { z } from 'zod';

const schema = z.strictObject({
  tables: z
    .array(
      z.string().regex(/^[^.]+(\.[^.]+){1,2}$/, 'expected source.table or source.schema.table'),
    )
    .default([]),
  defaultDataSource: z.string().optional(),
});

/** Sends a statement to the source of its unsharded tables, where everything else must be too. */
function route(statement: BoundStatement | undefined): RouteStep | undefined {
  const [first, ...others] = (statement?.tables ?? []).flatMap(({ table: { name, placement } }) =>
    placement.kind === 'whole' ? [{ name, dataSource: placement.dataSource }] : [],
  );
  if (!first) return undefined;
  const { name, dataSource } = first;
  const apart = (other: string): Refusal =>
    new Refusal(
      `a statement over "${name}", which is only on ${dataSource}, and rows on ${other}`,
      `Make "${name}" a broadcast table, or query it separately.`,
    );

  const elsewhere = others.find((other) => other.dataSource !== dataSource);
  if (elsewhere) throw apart(elsewhere.dataSource);
  const alone: Route = [{ dataSource, nodes: [] }];
  return (units) => {
    const away = units.find((unit) => unit.dataSource !== dataSource);
    if (away) throw apart(away.dataSource);
    return units.length > 0 ? units : alone;
  };
}

const single: Plugin = definePlugin({
  name: 'single',
  spi: 1,
  feature: {
    tag: 'SINGLE',
    priority: 0,
    implied: () => ({ route }),
    create(rule, { dataSources }) {
      const { tables, defaultDataSource: home } = rule.read(schema);
      const check = (word: string, path: (string | number)[]): void => {
        if (dataSources.includes(word)) return;
        throw rule.mistake(path, `unknown data source "${word}"`, { word, known: dataSources });
      };
      if (home !== undefined) check(home, ['defaultDataSource']);

      // Every existing table is found by itself, so only a full name adds anything: it says
      // where the table is made, and which to use when several sources have one of that name.
      const placements = new Map<string, Placement>();
      tables.forEach((entry, index) => {
        const [dataSource = '*', ...rest] = entry.split('.');
        if (dataSource === '*') return;
        check(dataSource, ['tables', index]);
        const name = rest.at(-1) ?? '*';
        if (name !== '*') placements.set(name, { kind: 'whole', dataSource });
      });
      return { home, placements, mistake: rule.mistake, route };
    },
  },
});

export default single;
