import type { RunQuery } from '@shardloom/spi';

export async function ask<Row>(run: RunQuery, sql: string): Promise<Row[]> {
  const rows = await run(sql);
  return JSON.parse(rows[0]?.[0] ?? '[]') as Row[];
}

/** Each query gives one JSON document, so that one cell holds a whole answer. */
export const asJson = (query: string): string =>
  `SELECT coalesce(pg_catalog.json_agg(answer), '[]') FROM (${query}) answer`;

/** Under these the server prints SQL that any client's session would read in the same way. */
const neutralSettings = {
  search_path: '',
  datestyle: 'ISO',
  intervalstyle: 'postgres',
  extra_float_digits: '3',
  standard_conforming_strings: 'on',
  quote_all_identifiers: 'off',
};

/** It may run inside a client's transaction, so the same statement puts each setting back. */
function neutrally(query: string): string {
  const settings = Object.entries(neutralSettings);
  const setAll = (valueOf: (name: string, neutral: string) => string): string =>
    settings
      .map(([name, neutral]) => `pg_catalog.set_config('${name}', ${valueOf(name, neutral)}, true)`)
      .join(' || ');
  const saved = settings.map(([name]) => `pg_catalog.current_setting('${name}') AS ${name}`);
  // An array's elements are worked out in order, and a subquery when it is first needed.
  return `
    SELECT (ARRAY[${setAll((_, neutral) => `'${neutral}'`)}, (${query})::text, ${setAll((name) => name)}])[2]
    FROM (SELECT ${saved.join(', ')} OFFSET 0) saved`;
}

const userSchema = `n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'`;

/** Objects below this id come with the server. */
const firstUserId = 16384;

export interface DatabaseRow {
  defaultSchema: string | null;
  searchPath: string;
  user: string;
  encoding: string;
  /** All of pg_database's columns, which differ from version to version. */
  row: { datcollate: string; datlocprovider?: string };
  schemas: string[];
}

export const databaseQuery = asJson(`
  SELECT current_schema() AS "defaultSchema", current_setting('search_path') AS "searchPath",
         current_user AS "user", current_setting('server_encoding') AS encoding, to_json(d) AS row,
         ARRAY(SELECT nspname FROM pg_namespace) AS schemas
  FROM pg_database d WHERE datname = current_database()`);

export interface CollationRow {
  name: string;
  provider: string;
  locale: string | null;
  deterministic: boolean;
}

export const collationQuery = (user: boolean): string =>
  asJson(`
    SELECT collname AS name, collprovider AS provider, collcollate AS locale,
           collisdeterministic AS deterministic
    FROM pg_collation WHERE oid ${user ? '>=' : '<'} ${firstUserId}`);

export interface ColumnRow {
  name: string;
  type: string;
  typeId: number;
  modifier: number;
  collation: string | null;
  default: string | null;
  sequence: string | null;
  identity: '' | 'a' | 'd';
  computed: boolean;
  declaration: string;
  /** Its type and collation in SQL, which hold under any search path. */
  typeSql: string;
  collationSql: string | null;
  isDomain: boolean;
}

export interface PartRow {
  name: string;
  isIndex: boolean;
  primary: boolean;
  signature: string;
  unique: boolean;
  total: boolean;
  columns: string[];
  references: { schema: string; name: string; acts: boolean } | null;
}

export interface TableRow {
  schema: string;
  name: string;
  id: number;
  isView: boolean;
  query: string | null;
  special: boolean;
  sequences: string[];
  columns: ColumnRow[] | null;
  parts: PartRow[] | null;
  code: { on: 'read' | 'write'; text: string }[] | null;
}

// A default depends on its sequence, and an identity's sequence on its column.
export const sequenceOfColumn = `
  SELECT s.oid
  FROM (SELECT refobjid FROM pg_depend
          WHERE (classid, objid, refclassid) = ('pg_attrdef'::regclass, d.oid, 'pg_class'::regclass)
        UNION ALL SELECT objid FROM pg_depend
          WHERE (refclassid, refobjid, refobjsubid, deptype) = ('pg_class'::regclass, c.oid, a.attnum, 'i')
            AND classid = 'pg_class'::regclass AND a.attidentity <> '') found (id)
  JOIN pg_class s ON s.oid = found.id AND s.relkind = 'S'
  LIMIT 1`;

// A domain stands for its base type; a domain over a domain stays unknown, and so is no key.
const columns = `
  SELECT a.attname AS name, b.oid::int8 AS "typeId", o.collname AS collation,
         CASE WHEN b.oid < ${firstUserId} THEN b.typname::text ELSE b.oid::regtype::text || '.' END AS type,
         CASE t.typtype WHEN 'd' THEN t.typtypmod ELSE a.atttypmod END AS modifier,
         format_type(a.atttypid, a.atttypmod) AS "typeSql", t.typtype = 'd' AS "isDomain",
         CASE WHEN a.attcollation <> t.typcollation
              THEN o.collnamespace::regnamespace::text || '.' || quote_ident(o.collname) END AS "collationSql",
         a.attgenerated <> '' AS computed, a.attidentity AS identity, (${sequenceOfColumn})::regclass::text AS sequence,
         CASE WHEN a.attgenerated <> '' THEN NULL
              ELSE coalesce(pg_get_expr(d.adbin, c.oid), t.typdefault) END AS default,
         concat_ws(' ', quote_ident(a.attname), format_type(a.atttypid, a.atttypmod),
           CASE WHEN a.attcollation <> t.typcollation THEN 'COLLATE ' || quote_ident(o.collname) END,
           CASE WHEN a.attgenerated <> '' THEN 'GENERATED ALWAYS AS (' || pg_get_expr(d.adbin, c.oid) || ') STORED'
                WHEN a.attidentity <> '' OR pg_get_expr(d.adbin, c.oid) ~ '^nextval' THEN 'GENERATED BY DEFAULT AS IDENTITY'
                ELSE 'DEFAULT ' || pg_get_expr(d.adbin, c.oid) END,
           CASE WHEN a.attnotnull THEN 'NOT NULL' END) AS declaration
  FROM pg_attribute a
  JOIN pg_type t ON t.oid = a.atttypid
  JOIN pg_type b ON b.oid = CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.oid END
  LEFT JOIN pg_collation o ON o.oid = a.attcollation
  LEFT JOIN pg_attrdef d ON (d.adrelid, d.adnum) = (a.attrelid, a.attnum)
  WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
  ORDER BY a.attnum`;

const parts = `
  SELECT x.oid, x.relname AS name, true AS "isIndex", i.indisprimary AS primary,
         concat(i.indisprimary, i.indisunique, substring(pg_get_indexdef(x.oid) FROM ' USING .*')) AS signature,
         i.indisunique OR i.indisexclusion AS unique,
         i.indisunique AND i.indisvalid AND i.indimmediate AND i.indpred IS NULL AND i.indexprs IS NULL AS total,
         ARRAY(SELECT a.attname FROM generate_series(0, i.indnkeyatts - 1) k
               JOIN pg_attribute a ON (a.attrelid, a.attnum) = (c.oid, i.indkey[k])
               WHERE NOT i.indisexclusion ORDER BY k) AS columns, NULL::json AS references
  FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid WHERE i.indrelid = c.oid
  UNION ALL
  SELECT k.oid, k.conname, false, false,
         regexp_replace(pg_get_constraintdef(k.oid), ' REFERENCES [^(]*', ' '), false, false, '{}',
         (SELECT json_build_object('schema', m.nspname, 'name', r.relname,
            'acts', k.confupdtype NOT IN ('a', 'r') OR k.confdeltype NOT IN ('a', 'r'))
          FROM pg_class r JOIN pg_namespace m ON m.oid = r.relnamespace WHERE r.oid = k.confrelid)
  FROM pg_constraint k WHERE k.conrelid = c.oid AND k.contype NOT IN ('p', 'u', 'x')
  ORDER BY 1`;

// The names that a table's views, rules, policies, triggers and defaults depend on.
const code = `
  SELECT own.on, coalesce(r.relname, p.proname) AS text
  FROM (SELECT 'pg_rewrite'::regclass, oid, CASE ev_type WHEN '1' THEN 'read' ELSE 'write' END
          FROM pg_rewrite WHERE ev_class = c.oid AND c.relhasrules
        UNION ALL SELECT 'pg_policy'::regclass, oid, 'read' FROM pg_policy WHERE polrelid = c.oid
        UNION ALL SELECT 'pg_attrdef'::regclass, oid, 'write' FROM pg_attrdef WHERE adrelid = c.oid
        UNION ALL SELECT 'pg_trigger'::regclass, oid, 'write' FROM pg_trigger
          WHERE tgrelid = c.oid AND NOT tgisinternal) own (class, id, "on")
  JOIN pg_depend e ON (e.classid, e.objid) = (own.class, own.id)
  LEFT JOIN pg_class r ON e.refclassid = 'pg_class'::regclass AND r.oid = e.refobjid AND r.oid <> c.oid
    AND r.relkind <> 'S'
  LEFT JOIN pg_proc p ON e.refclassid = 'pg_proc'::regclass AND p.oid = e.refobjid
  WHERE coalesce(r.relname, p.proname) IS NOT NULL`;

export const tableQuery = neutrally(
  asJson(`
  SELECT n.nspname AS schema, c.relname AS name, c.oid::int8 AS id, c.relkind = 'v' AS "isView",
         CASE c.relkind WHEN 'v' THEN pg_get_viewdef(c.oid) END AS query,
         c.relkind NOT IN ('r', 'p') OR c.relispartition OR (SELECT count(*) > 0 FROM pg_depend
           WHERE (classid, objid, deptype) = ('pg_class'::regclass, c.oid, 'e')) AS special,
         ARRAY(SELECT s.relname FROM pg_depend e JOIN pg_class s ON s.oid = e.objid AND s.relkind = 'S'
               WHERE (e.refclassid, e.refobjid, e.classid) = ('pg_class'::regclass, c.oid, 'pg_class'::regclass)
               ORDER BY 1) AS sequences,
         (SELECT json_agg(item) FROM (${columns}) item) AS columns,
         (SELECT json_agg(item) FROM (${parts}) item) AS parts,
         (SELECT json_agg(item) FROM (${code}) item) AS code
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND ${userSchema}`),
);

export interface TypeRow {
  name: string;
  id: number;
  shape: 'plain' | 'array' | 'record';
  hasDefault: boolean;
  labels: string[] | null;
}

export const typeQuery = asJson(`
  SELECT n.nspname || '.' || t.typname AS name, t.oid::int8 AS id, t.typdefault IS NOT NULL AS "hasDefault",
         CASE WHEN t.typcategory = 'A' THEN 'array' WHEN t.typtype = 'c' THEN 'record' ELSE 'plain' END AS shape,
         (SELECT json_agg(enumlabel ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid) AS labels
  FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace WHERE ${userSchema}`);

export interface RoutineRow {
  name: string;
  aggregate: boolean;
  returnsSet: boolean;
  volatility: string;
  code: string | null;
}

// As letters, the volatilities sort from the most convenient to the least: i, s, v.
export const routineQuery = (user: boolean): string =>
  asJson(`
    SELECT proname AS name, bool_or(prokind = 'a') AS aggregate, bool_or(proretset) AS "returnsSet",
           max(provolatile::text) AS volatility,
           ${user ? `string_agg(CASE WHEN prosrc = '' THEN pg_get_functiondef(oid) ELSE prosrc END, ' ')` : 'NULL'} AS code
    FROM pg_proc WHERE oid ${user ? '>=' : '<'} ${firstUserId} GROUP BY proname`);
