import type { AdminAction, AdminStatement, DatabaseDocument, Words } from '@shardloom/spi';
import { alreadyExists, doesNotExist, sameName, usableName } from '@shardloom/spi';
import { command, listing } from './operate.ts';

function add(documents: DatabaseDocument[], document: DatabaseDocument, lenient = false): void {
  const rival = documents.find(({ name }) => sameName(name, document.name));
  if (!rival) documents.push(document);
  else if (!lenient) throw alreadyExists(`the database "${rival.name}"`);
}

function create(words: Words): AdminAction {
  const lenient = words.accept('IF NOT EXISTS');
  const name = usableName(words.text());
  return command(async (operations) => {
    if (/^(?:information|performance)_schema$/i.test(name))
      throw alreadyExists(`the database "${name}"`);
    // Dumps and migrations say this, and need no registry for it.
    if (lenient && operations.databases().includes(name)) return;
    await operations.change((documents) =>
      add(documents, { name, dataSources: {}, rules: {} }, lenient),
    );
  });
}

function drop(words: Words): AdminAction {
  const lenient = words.accept('IF EXISTS');
  const name = words.text();
  return command((operations) =>
    operations.change((documents) => {
      const at = documents.findIndex((document) => document.name === name);
      if (at >= 0) documents.splice(at, 1);
      else if (!lenient) throw doesNotExist(`the database "${name}"`);
    }),
  );
}

function exportTo(words: Words): AdminAction {
  const named = words.accept('FROM') ? words.text() : undefined;
  const path = words.accept('TO FILE') ? words.text() : undefined;
  return listing(['result'], async (operations) => {
    const name = named ?? operations.database();
    if (path === undefined) return [[operations.exportText(name)]];
    return [[`Exported to ${await operations.exportFile(name, path)}`]];
  });
}

function importFrom(words: Words): AdminAction {
  words.expect('FROM FILE');
  const path = words.text();
  return command(async (operations) => {
    const document = await operations.importFile(path);
    await operations.change((documents) => {
      const empty = documents.findIndex(
        ({ name, dataSources }) => name === document.name && Object.keys(dataSources).length === 0,
      );
      if (empty >= 0) documents[empty] = document;
      else add(documents, document);
    });
  });
}

export const databaseStatements: AdminStatement[] = [
  { keywords: 'CREATE DATABASE', shared: true, read: create },
  { keywords: 'DROP DATABASE', shared: true, read: drop },
  { keywords: 'EXPORT DATABASE CONFIGURATION', read: exportTo },
  { keywords: 'IMPORT DATABASE CONFIGURATION', read: importFrom },
];
