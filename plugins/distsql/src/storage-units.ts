import type { AdminAction, AdminRow, AdminStatement, DataMap, Words } from '@shardloom/spi';
import {
  alreadyExists,
  distinct,
  doesNotExist,
  keyIn,
  remove,
  textIn,
  unacceptable,
  usableName,
} from '@shardloom/spi';

const noun = 'storage unit';

/** Makes a data source's entry, for clients of a dialect. */
type Unit = (dialect: string) => DataMap;

function readUnit(words: Words): Unit {
  const value = (): string => words.value();
  const said = words.options({
    HOST: value,
    PORT: value,
    DB: value,
    URL: value,
    USER: value,
    PASSWORD: value,
    PROPERTIES: () => words.properties(),
  });
  const { HOST: host, PORT: port, DB: database, URL: url, PROPERTIES: properties = {} } = said;
  const given = [host, port, database].filter((part) => part !== undefined).length;
  if (url === undefined ? host === undefined || database === undefined : given > 0)
    throw unacceptable('give either URL, or HOST, PORT and DB');
  if (!/^[\w.-]*$|^\[[\da-f:]+\]$/i.test(host ?? '') || !/^\d*$/.test(port ?? ''))
    throw unacceptable('HOST takes a name or an address, and PORT a number');
  const address = `${host}${port === undefined ? '' : `:${port}`}/${encodeURIComponent(database ?? '')}`;
  // A database's properties are those of its pool. Any other source has props of its own.
  const isDatabase = url === undefined || /^(?:jdbc|postgres|pglite|mysql|mariadb)/i.test(url);
  return (dialect) => ({
    url: url ?? `jdbc:${dialect}://${address}`,
    ...(said.USER !== undefined && { username: said.USER }),
    ...(said.PASSWORD !== undefined && { password: said.PASSWORD }),
    ...(isDatabase || Object.keys(properties).length === 0 ? properties : { props: properties }),
  });
}

function readUnits(words: Words): [string, Unit][] {
  const units: [string, Unit][] = [];
  do {
    if (units.length > 0 && words.accept('CHECK_PRIVILEGES =')) {
      // What a source lacks is found out by opening it.
      words.list(() => words.text());
    } else units.push([usableName(words.text()), readUnit(words)]);
  } while (words.accept(','));
  return distinct(noun, units);
}

function register(words: Words): AdminAction {
  const lenient = words.accept('IF NOT EXISTS');
  const units = readUnits(words);
  return {
    kind: 'edit',
    edit({ dataSources }, { dialect, tables }) {
      // It may be meant for a replica, which must not be given tables or their copies meanwhile.
      const spare = tables.some(({ exists }) => exists) ? { spare: 'true' } : {};
      for (const [name, unit] of units) {
        const found = keyIn(dataSources, name);
        if (found === undefined) dataSources[name] = { ...spare, ...unit(dialect) };
        else if (!lenient) throw alreadyExists(`the ${noun} "${found}"`);
      }
    },
  };
}

function alter(words: Words): AdminAction {
  const units = readUnits(words);
  return {
    kind: 'edit',
    edit({ dataSources }, { dialect }) {
      for (const [name, unit] of units) {
        const found = keyIn(dataSources, name);
        if (found === undefined) throw doesNotExist(`the ${noun} "${name}"`);
        const spare = dataSources[found]?.spare;
        dataSources[found] = { ...(spare && { spare }), ...unit(dialect) };
      }
    },
  };
}

function unregister(words: Words): AdminAction {
  const lenient = words.accept('IF EXISTS');
  const names = words.list(() => words.text());
  if (words.sees('IGNORE'))
    throw unacceptable('tables that have rows cannot be ignored; move or drop them first');
  return {
    kind: 'edit',
    edit({ dataSources }) {
      for (const name of names) {
        const found = keyIn(dataSources, name);
        if (found !== undefined) remove(dataSources, found);
        else if (!lenient) throw doesNotExist(`the ${noun} "${name}"`);
      }
    },
  };
}

const urlKeys = ['url', 'jdbcUrl', 'standardJdbcUrl'];

function rowOf([name, source]: [string, DataMap]): AdminRow {
  const url = urlKeys.map((key) => textIn(source, key)).find(Boolean) ?? '';
  const [, type, host, port, database] =
    /^(?:jdbc:)?(\w+):(?:\/\/(?:.*@)?(\[.*\]|[^:/?]*)(?::(\d+))?\/?)?([^?]*)/.exec(url) ?? [];
  const others = Object.entries(source).filter(
    ([key]) => ![...urlKeys, 'username', 'password'].includes(key),
  );
  const attributes = others.length > 0 ? JSON.stringify(Object.fromEntries(others)) : '';
  return [name, type, host, port, database, textIn(source, 'username'), url, attributes];
}

const show: AdminAction = {
  kind: 'show',
  columns: ['name', 'type', 'host', 'port', 'db', 'user', 'url', 'other_attributes'],
  rows: ({ dataSources }) => Object.entries(dataSources).map(rowOf),
};

export const storageUnitStatements: AdminStatement[] = [
  { keywords: 'REGISTER STORAGE UNIT', read: register },
  { keywords: 'ALTER STORAGE UNIT', read: alter },
  { keywords: 'UNREGISTER STORAGE UNIT', read: unregister },
  { keywords: 'SHOW STORAGE UNITS', read: () => show },
  // The older spellings. MySQL has resource groups.
  { keywords: 'ADD RESOURCE', read: register },
  { keywords: 'ALTER RESOURCE', shared: true, read: alter },
  { keywords: 'DROP RESOURCE', shared: true, read: unregister },
  { keywords: 'SHOW DATABASE RESOURCES', read: () => show },
];
