import type { NoticeBoard } from '@shardloom/spi';
import { quoteText } from '../dialect/syntax.ts';

export function noticeBoard(table: string): NoticeBoard {
  return {
    async post(connection, proxy, notice) {
      const own = quoteText(proxy);
      await connection.query(
        notice === undefined
          ? `DELETE FROM ${table} WHERE proxy = ${own} OR posted < pg_catalog.now() - interval '1 min'`
          : `INSERT INTO ${table} VALUES (${own}, ${quoteText(notice)}, pg_catalog.now())
             ON CONFLICT (proxy) DO UPDATE SET notice = excluded.notice, posted = excluded.posted`,
      );
    },

    async notices(connection, proxy) {
      const rows = await connection.query(
        `SELECT notice FROM ${table}
         WHERE proxy <> ${quoteText(proxy)} AND posted > pg_catalog.now() - interval '3 s'`,
      );
      return rows.map(([notice]) => notice ?? '');
    },
  };
}
