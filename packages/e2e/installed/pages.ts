// What each page of the manual takes for granted. A README that is not here assumes nothing.
//
// - `files`, `sources`: as `exampleFolder` takes them
// - `edit`: completes a block that is only a fragment, or empties one that is no example
// - `before`, `after`: more blocks. A page with no SQL of its own needs some to show that its rule works

import { selfSignedCertificate } from '@shardloom/testkit';

const { cert, key } = await selfSignedCertificate();
const block = (language) => (text) => ({ language, text });
const [js, sql, yaml] = ['js', 'sql', 'yaml'].map(block);
const shows = (pattern) => ({ language: 'text', pattern });

const inProgram = (fragment) => `
  import mysql from 'mysql2';
  import pg from 'pg';
  import { open } from 'shardloom';
  const db = await open({ config: 'conf' });
  const report = (db) => db.query('SELECT count(*) FROM t_order');
  { ${fragment} }
  process.exit();`;

/** Starts the proxy, whose log is then the output. */
const serving = js(`import { loadConfig } from '@shardloom/config';
  import { serve } from 'shardloom';
  const configuration = await loadConfig('conf');
  const server = await serve({ configuration, logger: console, host: '127.0.0.1', port: 0 });
  await server.close();`);
const observed = { after: [serving, shows(/telemetry is listening/)] };
const clustered = { after: [sql('SHOW COMPUTE NODE MODE'), shows(/Cluster.*Etcd/)] };

export const pages = {
  'plugins/files/README.md': { csv: 'conf/sales/orders.csv' },
  'plugins/duckdb/README.md': { csv: 'conf/sales/orders.csv' },
  'plugins/readwrite-splitting/README.md': { sources: { ds_1: 'ds_0' } },
  'plugins/telemetry/README.md': observed,
  'plugins/etcd/README.md': clustered,
  'docs/cluster.md': clustered,
  'docs/custom-builds.md': {},
  'docs/plugins.md': {},
  'docs/configuration.md': {
    after: [
      sql(`CREATE TABLE t_order (order_id int, user_id int);
        PREVIEW SELECT * FROM t_order WHERE user_id = 1 AND order_id = 2`),
      shows(/ds_1 .* FROM t_order_0 /),
    ],
  },
  'docs/encrypt.md': {
    files: { 'conf/secrets/phone-hmac': Buffer.alloc(32, 7).toString('base64') },
    after: [
      sql(`CREATE TABLE t_user (phone text); INSERT INTO t_user VALUES ('555-0100');
        SELECT * FROM t_user WHERE phone = '555-0100'; PREVIEW SELECT * FROM t_user`),
      shows(/555-0100[^]*phone_cipher/),
    ],
  },
  'docs/files.md': {
    files: {
      'conf/sales/depts.csv': 'deptno,name\n10,Sales\n',
      'conf/sales/orders.csv': 'id\n7\n',
      'conf/sales/old/export.csv': 'id\n1\n',
    },
    edit: ({ language, text }) => {
      if (language === 'js') return `// conf/squares.mjs\n${text}`;
      if (language !== 'sql') return text;
      // A stream has no end, so it is left out.
      return `CREATE TABLE t_user (name text, deptno int); CREATE TABLE t_order (id int);
        ${text.replace(/.* STREAM .*/, '')}`;
    },
    after: [
      yaml("plugins: [./squares.mjs]\ndataSources: { n: { url: 'squares:100' } }"),
      sql('SELECT max(square) FROM n.squares'),
      shows(/10000/),
    ],
  },
  'docs/library.md': {
    before: [sql('CREATE TABLE t_account (id int, balance int)')],
    edit: ({ language, text }) =>
      language === 'js' && !text.startsWith('import') ? inProgram(text) : text,
  },
  'docs/mask.md': {
    after: [
      sql(`CREATE TABLE t_user (email text); INSERT INTO t_user VALUES ('ab@c');
        SELECT * FROM t_user`),
      shows(/\*\*@c/),
    ],
  },
  'docs/operations.md': {
    ...observed,
    files: { 'conf/tls/proxy.crt': cert, 'conf/tls/proxy.key': key },
    // Its block of text is a picture of a trace.
    edit: ({ language, text }) => (language === 'text' ? '' : text),
  },
  'docs/readwrite-splitting.md': {
    sources: Object.fromEntries(
      [0, 1].flatMap((n) =>
        [`primary_${n}`, `replica_${n}_a`, `replica_${n}_b`].map((name) => [name, `primary_${n}`]),
      ),
    ),
    before: [yaml('dataSources: {}')],
    after: [sql('CREATE TABLE t (id int); PREVIEW SELECT * FROM t FOR UPDATE'), shows(/primary_0/)],
  },
  'docs/shadow.md': {
    sources: { ds: 'ds', ds_shadow: 'ds_shadow' },
    before: [yaml('dataSources: {}')],
    after: [
      sql(`CREATE TABLE t_order (user_id int);
        /* SHARDINGSPHERE_HINT: SHADOW=true */ CREATE TABLE t_order (user_id int);
        PREVIEW INSERT INTO t_order (user_id) VALUES (0)`),
      shows(/ds_shadow/),
    ],
  },
  'docs/sharding.md': {
    before: [
      yaml(`rules:
        - !SHARDING
          tables:
            t:
              actualDataNodes: ds_\${0..1}.t
              databaseStrategy: { standard: { shardingColumn: id, shardingAlgorithmName: own } }
          shardingAlgorithms:
            own:
              type: CLASS_BASED
              props: { strategy: STANDARD, algorithmClassName: com.acme.ByRegion, regions: 2 }`),
    ],
    edit: ({ language, text }) =>
      language === 'js'
        ? `// conf/algorithms/com.acme.ByRegion.mjs\n${text}`
        : text.replace('SELECT ...', 'SELECT 1'),
    after: [sql('CREATE TABLE t (id int); PREVIEW SELECT * FROM t WHERE id = 3'), shows(/ds_1/)],
  },
  'docs/transactions.md': { after: [sql("UPDATE t_order SET status = 'sent'")] },
};
