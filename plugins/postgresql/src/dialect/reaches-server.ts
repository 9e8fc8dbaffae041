import type { Opaque } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Dialect } from '@shardloom/spi';

/** They show or stop other sessions, read the server's files or secrets, or connect elsewhere. */
const unfiltered =
  /\b(pg_stat_get_(activity|backend_\w+)|pg_(cancel|terminate)_backend|pg_stat_statements|pg_read_\w*file\w*|pg_ls_\w+|pg_file_\w+|pg_hba_file_rules|lo_(im|ex)port|dblink\w*|pg_authid|pg_shadow|pg_user_mappings?|user_mapping_options|pg_subscription)\b/i;
/** The facade leaves other databases out of these, but only in a query that is not stored. */
const filtered = /\b(pg_stat_activity|pg_database|pg_stat_database\w*|pg_prepared_xacts)\b/i;
/** It could spell any of them. */
const escapedName = /\bu&"/i;

/** Code would run with all the privileges of the data source's own user, and roles are the server's. */
const beyond =
  /^(do|load|reassign|drop owned|(create|alter)( or replace)? (function|procedure|routine|server|foreign data|subscription|language|trusted|procedural)|(create|alter|drop) (role|user|group))( |$)/;

/** These add types and functions that work on values alone. */
const harmlessExtensions = new Set(
  `btree_gin btree_gist citext cube dict_int earthdistance fuzzystrmatch hstore intarray isn ltree
  pg_trgm pgcrypto plpgsql postgis seg unaccent uuid-ossp vector`.split(/\s+/),
);

export const reachesServer: NonNullable<Dialect['reachesServer']> = (
  statement,
  { fingerprint },
) => {
  // The key has every name, even in a statement that the parser only skims, and none of the data.
  const { key } = fingerprint;
  if (unfiltered.test(key) || escapedName.test(key)) return true;
  if (filtered.test(key))
    return statement.kind !== 'query' || findAll(statement, 'select').some(({ into }) => into);
  if (statement.kind === 'copy') return statement.endpoint === 'server';
  return statement.kind === 'opaque' && isBeyond(statement);
};

function isBeyond({ words }: Opaque): boolean {
  const opening = words.slice(0, 6).join(' ');
  const extension = /^create extension (?:if not exists )?(\S+)/.exec(opening)?.[1];
  return extension === undefined ? beyond.test(opening) : !harmlessExtensions.has(extension);
}
