import { openMysqlOracle, openOracle } from '@shardloom/testkit';
import { expect } from 'vitest';

/** Two tables on `groups`, where `t_order_n` has the keys with remainder n, and a broadcast one. */
export const shardedOver = (groups, { tables = '', algorithms = '' } = {}) => `
  - !SHARDING
    tables: { ${tables} }
    autoTables:
      t_order:
        actualDataSources: ${groups}
        shardingStrategy: { standard: { shardingColumn: user_id, shardingAlgorithmName: mod4 } }
      t_item:
        actualDataSources: ${groups}
        shardingStrategy: { standard: { shardingColumn: item_id, shardingAlgorithmName: mod4 } }
    shardingAlgorithms:
      mod4: { type: MOD, props: { sharding-count: 4 } }
      ${algorithms}
  - !BROADCAST
    tables: [t_country]
`;

/** A client of the proxy beside one of a plain database. Parameters are written `$1`, in order. */
export async function openPair({ protocol }, endpoints) {
  const isPostgres = protocol === 'postgresql';
  const oracle = await (isPostgres ? openOracle : openMysqlOracle)(endpoints);
  const spelled = (sql) => (isPostgres ? sql : sql.replace(/\$\d/g, '?'));
  async function ask(sql, params) {
    if (isPostgres)
      return (await oracle.subject.query({ text: sql, values: params, rowMode: 'array' })).rows;
    const request = { sql: spelled(sql), rowsAsArray: true };
    const [rows] = await oracle.subject[params ? 'execute' : 'query'](request, params);
    return Array.isArray(rows) ? rows : [];
  }
  /** The first column, as text. */
  const column = async (sql, params) => (await ask(sql, params)).map(([cell]) => String(cell));
  return {
    subject: oracle.subject,
    close: () => oracle.close(),
    column,
    sourcesOf: async (sql, params) => [...new Set(await column(`PREVIEW ${sql}`, params))].sort(),
    async same(sql, params, failed = false) {
      expect(await oracle.compare(spelled(sql), params), sql).toEqual({ kind: 'same', failed });
    },
  };
}
