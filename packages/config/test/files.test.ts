import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ConfigError } from '@shardloom/spi';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { loadConfig, parseConfig } from '../src/index.ts';
import { complaint, parse, shop, users } from './fixtures.ts';

describe('a folder', () => {
  it('loads, with older names, a BOM, CRLF and a file of comments', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'shardloom-config-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    const older = shop.replace('databaseName', 'schemaName').replaceAll('\n', '\r\n');
    await writeFile(join(folder, 'server.yaml'), `${users}# more\rplugins: [./mine.js]`);
    await writeFile(join(folder, 'config-shop.yaml'), `\uFEFF${older}`);
    await writeFile(join(folder, 'database-sample.yaml'), '# databaseName: sample\n');
    await writeFile(join(folder, 'database-crm.yml'), shop);
    const { warnings, ...loaded } = await loadConfig(folder);
    expect(warnings()).toEqual(['database-crm.yml: not read; rename it to database-crm.yaml']);
    expect(loaded).toMatchObject({
      directory: folder,
      databases: [{ name: 'shop', folder, dataSources: [{ url: 'pglite:memory' }], rules: [] }],
      plugins: ['./mine.js'],
    });

    await expect(loadConfig(join(folder, 'none'))).rejects.toThrow('none: does not exist');
    await expect(loadConfig(join(folder, 'server.yaml'))).rejects.toThrow('is not a folder');
  });

  it('may be UTF-16, and have any bytes in its comments but not in its values', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'shardloom-config-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    await writeFile(join(folder, 'database-shop.yaml'), `# é\n${shop}`, 'latin1');
    const password = async (bytes) => {
      await writeFile(join(folder, 'global.yaml'), bytes);
      return (await loadConfig(folder)).users[0].password;
    };
    const text = users.replace('x}', 'é}');
    expect(await password(Buffer.from(`\uFEFF${text}`, 'utf16le'))).toBe('é');
    expect(await password(Buffer.from(`\uFEFF${text}`, 'utf16le').swap16())).toBe('é');
    await expect(password(Buffer.from(text, 'latin1'))).rejects.toThrow(':3: this is not UTF-8');
    await expect(password(Buffer.from(text, 'utf16le'))).rejects.toThrow('this is not UTF-8');
  });

  it('may have a database without data sources, for DistSQL to fill', () => {
    const files = { 'global.yaml': users, 'config-a.yaml': shop, 'config-b.yaml': 'schemaName: b' };
    const { databases, warnings } = parseConfig(files, '/conf');
    expect(databases.map(({ name }) => name)).toEqual(['shop', 'b']);
    expect(warnings()).toEqual([]);
  });

  it.each([
    [{ 'global.yaml': users, 'database-a.yml': shop }, /no database.*\n.*rename it/],
    [{ 'database-a.yaml': shop }, /global.yaml is missing.*no default user/],
    [{ 'database-a.yaml': shop, 'database-b.yaml': shop }, /b.yaml:1: .* in database-a.yaml/],
  ])('is refused when incomplete or ambiguous: %#', (files, message) => {
    expect(complaint(() => parseConfig(files, '/conf'))).toMatch(message);
  });
});

describe('data sources', () => {
  it('keep their order, and take anchors, merges and Hikari names', () => {
    const database = `databaseName: shop
dataSources:
  2: &base {jdbcUrl: a, password: 0123, maximumPoolSize: '5', idleTimeout: 0}
  1: {password: 1e3, <<: *base, jdbcUrl: b}
  0: {url: c, username: True, password: }`;
    const pool = { maxSize: 5, minSize: 1, acquireTimeoutMs: 30000, idleTimeoutMs: 0 };
    expect(parse({ database }).databases[0].dataSources).toMatchObject([
      { name: '2', url: 'a', password: '0123', pool },
      { name: '1', url: 'b', password: '1e3', pool },
      { name: '0', username: 'True', password: undefined, pool: { maxSize: 50 } },
    ]);
  });

  it('take pool keys from customPoolProps, and list the rest once for all sources', () => {
    const database = `databaseName: shop
dataSources:
  a: &a
    url: x?useUnicode=true&password=hunter&two=2
    readOnly: false
    maxPoolSize: 7
    maximumPoolSize: 7
    maxLifetimeMilliseconds: 9999999999
    driverClassName: com.mysql.cj.jdbc.Driver
    customPoolProps: {minimumIdle: 3, maximumPoolSize: 9, maxTotal: 4, connectionInitSql: SET NAMES utf8mb4}
  b: *a`;
    const { databases, warnings } = parse({ database });
    for (const source of databases[0].dataSources) {
      expect(source.pool).toMatchObject({ maxSize: 7, minSize: 3, maxLifetimeMs: 2 ** 31 - 1 });
      source.ignoreParameters(['useUnicode', 'two']);
    }
    const keys = ['driverClassName', 'customPoolProps.maxTotal', 'customPoolProps.maximumPoolSize'];
    const listed = [...keys, 'url?useUnicode', 'url?(not shown)'].map((k) => `dataSources.*.${k}`);
    expect(warnings()).toEqual([
      `these settings have no effect: in database-shop.yaml, ${listed.join(', ')}`,
    ]);
  });

  it.each([
    ['    customPoolProps: {schema: s}', 'customPoolProps.schema: Shardloom takes the schema from'],
    ['    connectionInitSql: SET time_zone = 0', 'Shardloom runs no SQL of yours'],
    ['    pasword: x', ':5: dataSources.ds_0.pasword: unknown key; did you mean "password"?'],
    ['    maxPoolSize: many', ':5: dataSources.ds_0.maxPoolSize: expected a number'],
    ['    maxPoolSize: 0', 'maxPoolSize: too small'],
    ['    readOnly: true', 'readOnly: Shardloom cannot keep a data source read-only'],
    ['    jdbcUrl: x', 'jdbcUrl: means the same as url'],
    ['    url: x', ':5: repeats the key on line 4'],
    ['  ds_1: {username: x}', ':5: dataSources.ds_1.url: is required'],
    ['\tpassword: x', ':5: invalid YAML: indented with a tab'],
    ['    password:\u00a0x\n    username: u', ':5: invalid YAML: a no-break or wide space'],
    ['```', ':5: invalid YAML: a Markdown fence'],
    ['---\na: 1', 'a file holds one document'],
  ])('name the mistake in %j', (line, message) => {
    expect(complaint(() => parse({ database: shop + line }))).toContain(message);
  });
});

describe('secrets', () => {
  it.each([
    'password: *hunter2',
    'password: !hunter2',
    'password: &hunter2',
    'password: |hunter2',
    'password: "hunter2',
    'password: {hunter2}',
    'password: [hunter2]',
    'password: a: hunter2',
    'password:hunter2',
    'password=hunter2: x',
  ])('stay out of the error for %j', (line) => {
    const message = complaint(() => parse({ database: `${shop}    ${line}\n` }));
    expect(message).toMatch(/^database-shop.yaml:[56]: /);
    expect(message).not.toContain('hunter2');
  });

  it('keep their text, whatever they look like', () => {
    const plain = fc.stringMatching(/^[0-9][0-9a-fxo._]{0,24}$/);
    const keeps = fc.property(plain, (password) => {
      const { databases } = parse({ database: `${shop}    password: ${password}` });
      expect(databases[0].dataSources[0].password).toBe(password);
    });
    fc.assert(keeps, { seed: 1 });
  });
});

describe('limits', () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  it.each([
    ['aliases expand to more than', ['a0: &a0 x', ...doubling].join('\n')],
    ['no such anchor', 'a: &a [*a]'],
    ['nested', `a: ${'['.repeat(100)}${']'.repeat(100)}`],
    ['nested', `a: ${'['.repeat(20_000)}${']'.repeat(20_000)}`],
    ['larger than the limit', '#'.repeat(3_000_000)],
  ])('refuse with "%s"', (message, database) => {
    expect(complaint(() => parse({ database }))).toContain(message);
  });

  it('leave no damaged file with any other kind of error', () => {
    const whole = `${shop}  ds_1: &a {url: b}\n  ds_2: {<<: *a}\nrules:\n- !A\n  b: [c]\n`;
    const junk = fc.string({ unit: fc.constantFrom(...'\n\t :-?[]{},&*!|>"#a1'), maxLength: 4 });
    const survives = fc.property(fc.nat(whole.length), fc.nat(6), junk, (at, cut, text) => {
      try {
        parse({ database: whole.slice(0, at) + text + whole.slice(at + cut) });
        return true;
      } catch (error) {
        return error instanceof ConfigError;
      }
    });
    fc.assert(survives, { seed: 1, numRuns: 1000 });
  });
});
