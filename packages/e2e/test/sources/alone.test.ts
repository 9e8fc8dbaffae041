import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { runShardloom } from '../../src/process.ts';

const executable = join(import.meta.dirname, '../../../../dist/bin.js');

async function configure(protocol) {
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-alone-'));
  await mkdir(join(folder, 'sales'));
  const props = { 'proxy-frontend-database-protocol-type': protocol };
  for (const [name, text] of Object.entries({
    'global.yaml': JSON.stringify({ authority: { users: [{ user: 'a', password: 'b' }] }, props }),
    'database-files.yaml':
      "databaseName: files\ndataSources: { csv: { url: 'file:sales', flavor: filterable } }",
    'sales/depts.csv':
      'id:long,name,at:timestamp\n9007199254740993,=1+1,2024-01-31 23:59:59.5\n2,"a\x1b,b",\n',
    'sales/bad.csv': 'n:int\n1\nx\n',
  }))
    await writeFile(join(folder, name), text);
  return folder;
}

const query = (...args) =>
  new Promise((resolve) => {
    execFile(process.execPath, [executable, 'query', ...args], (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });

test.each(['PostgreSQL', 'MySQL'])('a folder alone is served to %s clients', async (protocol) => {
  const proxy = runShardloom(['serve', '--config', await configure(protocol), '--port', '0']);
  onTestFinished(() => proxy.stop());
  const [, port] = await proxy.waitFor(/"port":(\d+).*Shardloom is ready/);
  const login = {
    host: '127.0.0.1',
    port: Number(port),
    user: 'a',
    password: 'b',
    database: 'files',
  };
  const client = protocol === 'MySQL' ? await mysql.createConnection(login) : new pg.Client(login);
  if (protocol !== 'MySQL') await client.connect();
  const rows = async (sql, params) =>
    protocol === 'MySQL'
      ? (await client.execute(sql.replace('$1', '?'), params))[0]
      : (await client.query(sql, params)).rows;

  await client.query('BEGIN');
  expect(await rows('SELECT name, at FROM csv.depts WHERE id > $1', [2])).toEqual([
    { name: '=1+1', at: new Date(2024, 0, 31, 23, 59, 59, 500) },
  ]);
  await client.query('COMMIT');
  expect(
    await rows("SELECT table_name FROM information_schema.tables WHERE table_name > 'c'"),
  ).toEqual([{ table_name: 'depts' }]);
  await expect(client.query('CREATE TABLE t (a int)')).rejects.toThrow(/Shardloom cannot run|does/);
  await client.end();
});

test('the command line prints each format, and says how it ended', async () => {
  const folder = await configure('MySQL');
  const files = ['--files', join(folder, 'sales')];
  const sql = 'SELECT id, name FROM depts';
  const [table, csv, json, bad, misused] = await Promise.all([
    query(...files, sql),
    query(...files, '--format', 'csv', sql),
    query('--config', folder, '--format', 'json', 'SELECT `id`, name FROM csv.depts'),
    query(...files, 'SELECT * FROM bad'),
    query(...files, '--date-order', 'x', sql),
  ]);
  expect(table.stdout.split('\n')).toEqual([
    ' id               | name',
    '------------------+---------',
    ' 9007199254740993 | =1+1',
    '                2 | a\\x1b,b',
    '(2 rows)',
    '',
  ]);
  expect(csv.stdout).toBe(`id,name\n9007199254740993,'=1+1\n2,"a\x1b,b"\n`);
  expect(json).toMatchObject({
    code: 0,
    stdout: '[\n{"id":9007199254740993,"name":"=1+1"},\n{"id":2,"name":"a\\u001b,b"}\n]\n',
  });
  expect(bad).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('bad.csv, line 3, column "n": "x"'),
  });
  expect(misused).toMatchObject({ code: 2, stderr: expect.stringContaining('--date-order') });
});
