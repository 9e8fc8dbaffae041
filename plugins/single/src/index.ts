import type { Placement, Plugin } from '@shardloom/spi';
import { definePlugin } from '@shardloom/spi';
import { z } from 'zod';
import { statements } from './distsql.ts';
import { router } from './route.ts';

const schema = z.strictObject({
  tables: z
    .array(
      z.string().regex(/^[^.]+(\.[^.]+){1,2}$/, 'expected source.table or source.schema.table'),
    )
    .default([]),
  defaultDataSource: z.string().optional(),
});

const single: Plugin = definePlugin({
  name: 'single',
  spi: 1,
  statements,
  feature: {
    tag: 'SINGLE',
    priority: 0,
    implied: ({ dialect }) => ({ route: router(dialect) }),
    create(rule, { dataSources, aliases, dialect }) {
      const { tables, defaultDataSource } = rule.read(schema);
      const sourceNamed = (word: string, path: (string | number)[]): string => {
        const name = aliases?.get(word) ?? word;
        if (dataSources.includes(name)) return name;
        throw rule.mistake(path, `unknown data source "${word}"`, { word, known: dataSources });
      };
      const home =
        defaultDataSource === undefined
          ? undefined
          : sourceNamed(defaultDataSource, ['defaultDataSource']);

      // Every existing table is found by itself, so only a full name adds anything: it says
      // where the table is made, and which to use when several sources have one of that name.
      const placements = new Map<string, Placement>();
      tables.forEach((entry, index) => {
        const [word = '*', ...rest] = entry.split('.');
        if (word === '*') return;
        const dataSource = sourceNamed(word, ['tables', index]);
        const name = rest.at(-1) ?? '*';
        if (name !== '*') placements.set(name, { kind: 'whole', dataSource });
      });
      return { home, placements, mistake: rule.mistake, route: router(dialect) };
    },
  },
});

export default single;
