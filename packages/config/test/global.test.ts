import { describe, expect, it } from 'vitest';
import { complaint, parse, users } from './fixtures.ts';

describe('users', () => {
  it('get their hosts, authenticators and databases', () => {
    const global = `authority:
  users:
    - {user: app@LocalHost, password: 007, authenticationMethodName: legacy}
    - {user: ops@, password: b}
    - {user: root, password: c, admin: true}
    - {user: guest@%, password: ''}
  authenticators: {legacy: {type: md5}, modern: {type: SCRAM_SHA256}}
  defaultAuthenticator: modern
  privilege:
    type: DATABASE_PERMITTED
    props: {user-database-mappings: "APP@%=shop, app@localhost=crm, ops@%=*"}`;
    expect(parse({ global }).users.map(Object.values)).toEqual([
      ['app', 'localhost', '007', false, 'MD5', ['crm', 'shop']],
      ['ops', '%', 'b', false, 'SCRAM_SHA256', undefined],
      ['root', '%', 'c', true, 'SCRAM_SHA256', undefined],
      ['guest', '%', '', false, 'SCRAM_SHA256', []],
    ]);
  });

  it('may be written the older way', () => {
    const global = `rules:
  - !AUTHORITY
    users: ["root@:a:b@c"]
    provider: {type: ALL_PRIVILEGES_PERMITTED}`;
    expect(parse({ global }).users).toMatchObject([{ name: 'root', host: '%', password: 'a:b@c' }]);
  });
});

describe('props', () => {
  it('have defaults', () => {
    const { props } = parse({ global: `${users}props:\n#  sql-show: true` });
    expect(props).toEqual({
      sqlShow: false,
      strictSchema: true,
      maxStagedBytes: 2 ** 27,
      maxMergeBytes: 2 ** 28,
      shutdownMs: 10_000,
      limits: {
        connections: 0,
        pendingLogins: 4096,
        loginMs: 30_000,
        idleMs: 8 * 3600 * 1000,
        idleInTransactionMs: 0,
        statementMs: 0,
        packetBytes: 2 ** 28,
        preparedStatements: 16_382,
      },
    });
  });

  it('are read', () => {
    const global = `${users}props:
  sql-show: 'true'
  strict-schema: off
  proxy-default-port: 5433
  proxy-frontend-database-protocol-type: PostgreSQL
  proxy-frontend-max-connections: 9
  proxy-frontend-statement-timeout: 1.5
  proxy-frontend-connection-idle-timeout: -1
  proxy-frontend-ssl-enabled: true
  proxy-frontend-ssl-cert-file: tls/a.crt
  proxy-frontend-ssl-key-file: /keys/a.key`;
    expect(parse({ global }).props).toMatchObject({
      sqlShow: true,
      strictSchema: false,
      maxStagedBytes: 2 ** 27,
      port: 5433,
      protocol: 'postgresql',
      limits: { connections: 9, statementMs: 1500, idleMs: 0 },
      tls: { certFile: '/conf/tls/a.crt', keyFile: '/keys/a.key', required: false },
    });
  });

  it('enable TLS by requiring it, unless they say otherwise', () => {
    const global = `${users}props:\n  proxy-frontend-ssl-required: true`;
    expect(parse({ global }).props.tls).toEqual({ required: true });
    expect(() => parse({ global: `${global}\n  proxy-frontend-ssl-enabled: false` })).toThrow(
      'needs proxy-frontend-ssl-enabled to be true',
    );
  });
});

it('lists the keys that have no effect in one warning', () => {
  const global = `${users}sqlParser: {parseTreeCache: {maximumSize: 1}}
sqlFederation: {sqlFederationEnabled: true}
globalClock: {enabled: false}
logging: {loggers: []}
dataSources: {meta: {url: x}}
rules: [!SQL_TRANSLATOR {}]
mode: {type: Standalone, repository: {type: JDBC}}
transaction: {defaultType: local, providerType: Atomikos}
props: {proxy-frontend-ssl-cipher: '', sql.show: true, persist-schemas-to-repository-enabled: true}`;
  expect(parse({ global }).warnings()).toEqual([
    'these settings have no effect: in global.yaml, sqlParser, sqlFederation, globalClock, logging, ' +
      'dataSources, !SQL_TRANSLATOR, mode.repository, transaction.providerType, ' +
      'props.proxy-frontend-ssl-cipher, props.sql.show, props.persist-schemas-to-repository-enabled',
  ]);
});

it('grants nothing by a mapping to an unknown user', () => {
  const mapping = '  privilege: {type: DATABASE_PERMITTED, props: {user-database-mappings: ap=a}}';
  const { users: read, warnings } = parse({ global: users + mapping });
  expect(read[0].databases).toEqual([]);
  expect(warnings()).toEqual([expect.stringContaining('did you mean "app@%"?')]);
});

it.each([
  ['mode: {type: Cluster}', 'mode.repository.type: is required in a cluster'],
  ['mode: {type: Cluster, repository: {type: ZooKeeper}}', 'does not support ZooKeeper'],
  ['rules: [!TRANSACTION {defaultType: BASE}]', 'does not support BASE'],
  ['rules: [!AUTHORITY {}]', 'means the same as authority'],
  ['rules: [!AUTORITY {}]', 'did you mean "AUTHORITY"?'],
  ['props: {sql_show: true}', 'props.sql_show: unknown key; did you mean "sql-show"?'],
  ['props: {sql-show: maybe}', 'expected true or false'],
  ['props: {proxy-frontend-ssl-key-file: k}', 'needs proxy-frontend-ssl-cert-file'],
  ['    - {user: b, pasword: x}', 'users[1].pasword: unknown key; did you mean "password"?'],
  ['    - {user: b, password: }', 'users[1].password: is required'],
  ['    - {user: APP@%, password: x}', 'repeats an earlier user'],
  ['    - {user: b@10.%, password: x}', 'the host must be one address'],
  ['  defaultAuthenticator: md5', 'unknown authenticator; none is defined'],
  ['  privilege: {type: DATABASE_PERMITED}', 'did you mean "DATABASE_PERMITTED"?'],
  ['props: {proxy-transaction-type: BASE}', 'does not support BASE'],
])('refuses %j', (line, message) => {
  const text = complaint(() => parse({ global: users + line }));
  expect(text).toMatch(/^global.yaml:4: /);
  expect(text).toContain(message);
});

it.each([
  ['', undefined],
  ['transaction: {defaultType: xa}', 'XA'],
  ['rules: [!TRANSACTION {defaultType: LOCAL}]', 'LOCAL'],
  ['props: {proxy-transaction-type: LOCAL}', 'LOCAL'],
])('reads the transaction type in %j', (line, type) => {
  const { props, warnings } = parse({ global: users + line });
  expect(props.transaction?.type).toBe(type);
  expect(warnings()).toEqual([]);
});

it('refuses two transaction types', () => {
  const global = `${users}transaction: {defaultType: XA}\nprops: {proxy-transaction-type: LOCAL}`;
  expect(complaint(() => parse({ global }))).toContain('differs from transaction.defaultType');
});

it('has no default user', () => {
  expect(complaint(() => parse({ global: 'props: {}' }))).toContain('there is no default user');
});
