import type { NoticeBoard } from '@shardloom/spi';
import { quoteText } from '../dialect/quoting.ts';
import { board } from './tables.ts';

export const noticeBoard: NoticeBoard = {
  async post(connection, proxy, notice) {
    const own = quoteText(proxy);
    await connection.query(
      notice === undefined
        ? `DELETE FROM ${board} WHERE proxy = ${own} OR posted < UNIX_TIMESTAMP() - 60`
        : `REPLACE INTO ${board} VALUES (${own}, ${quoteText(notice)}, UNIX_TIMESTAMP())`,
    );
  },

  async notices(connection, proxy) {
    const rows = await connection.query(
      `SELECT notice FROM ${board} WHERE proxy <> ${quoteText(proxy)} AND posted >= UNIX_TIMESTAMP() - 3`,
    );
    return rows.map(([notice]) => notice ?? '');
  },
};
