export const authority = {
  users: [
    { user: 'app', password: 'app-secret' },
    { user: 'clerk', password: 'clerk-secret' },
  ],
  privilege: {
    type: 'DATABASE_PERMITTED',
    props: { 'user-database-mappings': 'app=*, clerk=shop' },
  },
};
export const clerk = { user: 'clerk', password: 'clerk-secret' };

/** What a user of `shop` alone is denied, since it would reach `vault` or its clients. */
export const forbidden = {
  postgresql: [
    'SELECT query FROM pg_stat_get_activity(NULL)',
    'SELECT query FROM U&"pg_stat_get\\005factivity"(NULL)',
    'SELECT pg_stat_get_backend_activity(s) FROM pg_stat_get_backend_idset() s',
    'CREATE VIEW peek AS SELECT query FROM pg_stat_activity',
    'CREATE TABLE peek AS SELECT query FROM pg_stat_activity',
    'SELECT query INTO peek FROM pg_stat_activity',
    "CREATE OR REPLACE FUNCTION peek() RETURNS int LANGUAGE sql AS 'SELECT 1'",
    'DO $$ BEGIN PERFORM pg_cancel_backend(0); END $$',
    'SELECT pg_terminate_backend(0)',
    "SELECT pg_read_file('PG_VERSION')",
    "COPY (SELECT 1) TO 'peek'",
    'SELECT rolpassword FROM pg_authid',
    'CREATE EXTENSION dblink',
    'CREATE ROLE peek',
    '/* SHARDINGSPHERE_HINT: DATA_SOURCE_NAME=ds_0 */ SELECT 1',
  ],
  mysql: [
    'SELECT * FROM vault.hoard',
    'SELECT * FROM /*!50000 vault.*/hoard',
    'PREVIEW SELECT * FROM vault.hoard',
    'DESCRIBE vault.hoard',
    'SHOW ENGINE INNODB STATUS',
    '/* SHARDINGSPHERE_HINT: DATA_SOURCE_NAME=ds_0 */ SELECT 1',
  ],
};
