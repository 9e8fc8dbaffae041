import type { SettingsDialect } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { quoteName, quoteText } from './syntax.ts';

/** These change what may be set, so they come last, and RESET ALL leaves them alone. */
const identity = ['session_authorization', 'role'];

/** Values under which Shardloom would read a statement differently from the server. */
const mandatory = new Map([
  // SQL_ASCII asks for no conversion, so with UTF-8 databases the bytes are the same.
  ['client_encoding', ['UTF8', 'SQL_ASCII']],
  ['standard_conforming_strings', ['on']],
  ['transform_null_equals', ['off']],
]);

export const settings: SettingsDialect = {
  change(run, from, to) {
    const keeps = identity.every((name) => from.get(name) === to.get(name));
    const before = keeps && [...from.keys()].every((name) => to.has(name)) ? from : undefined;
    const calls = [...to]
      .filter(([name, value]) => before?.get(name) !== value)
      .sort(([a], [b]) => identity.indexOf(a) - identity.indexOf(b))
      .map(
        ([name, value]) => `pg_catalog.set_config(${quoteText(name)}, ${quoteText(value)}, false)`,
      );
    return [
      ...(before ? [] : ['RESET SESSION AUTHORIZATION', 'RESET ROLE', 'RESET ALL']),
      ...(calls.length > 0 ? [`SELECT ${calls.join(', ')}`] : []),
    ].map(run);
  },

  // SHOW takes no snapshot, so a SET TRANSACTION can still follow it.
  async read(run, names) {
    const rows = await Promise.all(names.map((name) => run(`SHOW ${quoteName(name)}`)));
    const values = new Map(names.map((name, index) => [name, rows[index]?.[0]?.[0] ?? '']));
    for (const [name, value] of values) {
      const allowed = mandatory.get(name);
      if (allowed && !allowed.includes(value)) {
        throw new Refusal(`with ${name} set to ${value}`, `Set it to ${allowed[0] ?? ''}.`);
      }
    }
    // A seed cannot be read back, and so cannot be replayed.
    if (values.has('seed')) throw new Refusal('SET seed', 'Use SELECT setseed(...).');
    return values;
  },

  shared: (server) =>
    new Map(
      [...server].filter(([name]) => ['timezone', 'datestyle', 'intervalstyle'].includes(name)),
    ),

  searchPathName: 'search_path',

  searchPath: (value, user) =>
    [...value.matchAll(/"((?:[^"]|"")*)"|[^\s,]+/g)]
      .map(([plain, quoted]) => quoted?.replaceAll('""', '"') ?? plain.toLowerCase())
      .map((name) => (name === '$user' ? user : name)),

  isTransient: (name) => /^transaction_(isolation|read_only|deferrable)$/.test(name),
  isDefaultMode: (name) => /^default_transaction_(isolation|read_only|deferrable)$/.test(name),

  async modesFrom(run, names) {
    const own = await settings.read(
      run,
      names.map((name) => name.replace('default_', '')),
    );
    const modes = [...own].map(([name, value]) => {
      if (name === 'transaction_isolation') return `ISOLATION LEVEL ${value}`;
      if (name === 'transaction_read_only') return value === 'on' ? 'READ ONLY' : 'READ WRITE';
      return value === 'on' ? 'DEFERRABLE' : 'NOT DEFERRABLE';
    });
    return `SET TRANSACTION ${modes.join(', ')}`;
  },

  outlastsReset: (name) => identity.includes(name),
  roles: {},
};
