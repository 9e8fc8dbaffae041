import { generatedKeys } from '@shardloom/testkit';
import { fourShards } from '../rules.ts';

const tables = Object.entries(generatedKeys).map(([name, column]) => ({
  name,
  column,
  hashed: column === 'w',
}));

function inline(
  nodes: (table: string) => string,
  counts: { database?: number; table?: number },
): string {
  const rule = { tables: {} as Record<string, object>, algorithms: {} as Record<string, object> };
  for (const { name, column, hashed } of tables) {
    const strategies = Object.entries(counts).map(([level, count]) => {
      const index = `Math.abs(${column}${hashed ? '.hashCode()' : ''} % ${count})`;
      const props = { 'algorithm-expression': `${level === 'table' ? name : 'ds'}_\${${index}}` };
      rule.algorithms[`${name}_${level}`] = { type: 'INLINE', props };
      const standard = { shardingColumn: column, shardingAlgorithmName: `${name}_${level}` };
      return [`${level}Strategy`, { standard }] as const;
    });
    rule.tables[name] = { actualDataNodes: nodes(name), ...Object.fromEntries(strategies) };
  }
  return `
  - !SHARDING
    tables: ${JSON.stringify(rule.tables)}
    bindingTables: ['t_left, t_right, t_sparse']
    shardingAlgorithms: ${JSON.stringify(rule.algorithms)}
  - !BROADCAST
    tables: [t_copied]
`;
}

/** Ways to place the generator's tables. Where only databases are sharded there is no separate shell. */
export const generatedLayouts: Readonly<Record<string, string>> = {
  'databases and tables': inline((name) => `ds_\${0..1}.${name}_\${0..2}`, {
    database: 2,
    table: 3,
  }),
  'databases only': inline((name) => `ds_\${0..1}.${name}`, { database: 2 }),
  'tables only': inline((name) => `ds_1.${name}_\${0..2}`, { table: 3 }),
  'nothing bound': fourShards(tables),
};
