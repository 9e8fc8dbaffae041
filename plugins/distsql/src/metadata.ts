import type { AdminAction, AdminRow, AdminStatement, Words } from '@shardloom/spi';
import { doesNotExist, sameName } from '@shardloom/spi';
import { command } from './operate.ts';

/** All tables are read, whichever is named, since they are planned by together. */
function refreshTable(words: Words): AdminAction {
  if (!words.atEnd && !words.sees('FROM')) words.text();
  if (words.accept('FROM STORAGE UNIT')) words.text();
  if (words.accept('SCHEMA')) words.text();
  return command((operations) => operations.refresh(operations.database()));
}

function refreshDatabase(words: Words): AdminAction {
  const named = words.atEnd ? undefined : words.text();
  return command(async (operations) => {
    for (const name of named === undefined ? operations.databases() : [named])
      await operations.refresh(name);
  });
}

function show(words: Words): AdminAction {
  const names = words.list(() => words.text());
  return {
    kind: 'show',
    columns: ['database_name', 'table_name', 'type', 'name'],
    rows: (document, { tables }) =>
      names.flatMap((wanted): AdminRow[] => {
        const table = tables.find(({ name, exists }) => exists && sameName(name, wanted));
        if (!table) throw doesNotExist(`the table "${wanted}"`);
        return [
          ...table.columns.map((name) => [document.name, table.name, 'COLUMN', name]),
          ...table.indexes.map((name) => [document.name, table.name, 'INDEX', name]),
        ];
      }),
  };
}

export const metadataStatements: AdminStatement[] = [
  { keywords: 'REFRESH TABLE METADATA', read: refreshTable },
  { keywords: 'REFRESH DATABASE METADATA', read: refreshDatabase },
  { keywords: 'FORCE REFRESH DATABASE METADATA', read: refreshDatabase },
  { keywords: 'SHOW TABLE METADATA', read: show },
];
