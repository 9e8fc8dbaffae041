import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import mysql from 'mysql2/promise';
import { describe, expect, it, vi } from 'vitest';
import { mysqlFlavours, mysqlJdbcUrl, startMysql } from '../src/index.ts';

async function firstRow(options, sql) {
  const client = await mysql.createConnection({ ...options, rowsAsArray: true });
  return (await client.query(sql).finally(() => client.end()))[0][0];
}

describe.each(await mysqlFlavours())('a throwaway %s server', (flavour) => {
  const ssl = { rejectUnauthorized: false };

  it('takes its options, and keeps its data over a stop and a kill', async () => {
    const settings = { wait_timeout: '777' };
    const server = await startMysql(flavour, {
      auth: 'mysql_native_password',
      tls: true,
      settings,
    });
    const shop = await server.createDatabase('my shop');
    expect(mysqlJdbcUrl(shop)).toBe(`jdbc:mysql://127.0.0.1:${server.port}/my%20shop`);
    await firstRow(shop, `CREATE TABLE t AS SELECT 'é' AS e`);
    const facts = 'SELECT @@wait_timeout, @@local_infile, @@log_bin, @@character_set_database';
    expect(await firstRow({ ...shop, ssl }, facts)).toEqual([777, 1, 0, 'utf8mb4']);
    await expect(firstRow({ ...shop, password: 'wrong' }, 'DO 1')).rejects.toThrow('denied');

    await server.stop();
    await expect(firstRow(shop, 'DO 1')).rejects.toThrow('ECONNREFUSED');
    await server.restart();
    expect(await firstRow(shop, 'SELECT * FROM t')).toEqual(['é']);

    await server.kill();
    await expect(firstRow(shop, 'DO 1')).rejects.toThrow('ECONNREFUSED');
    await server.restart();
    expect(await firstRow(shop, 'SELECT * FROM t')).toEqual(['é']);
    await server.stop();
  }, 180_000);

  it('says why it cannot start', async () => {
    await expect(startMysql(flavour, { settings: { nonsense: '1' } })).rejects.toThrow('nonsense');
  });

  it('goes with a process that is killed', async () => {
    const script = `
      const { startMysql } = await import(process.argv[1]);
      console.log(JSON.stringify(await (await startMysql('${flavour}')).createDatabase('d')));
      process.stdin.resume();`;
    const built = new URL('../dist/index.js', import.meta.url).href;
    const owner = spawn(process.execPath, ['--input-type=module', '-e', script, built]);
    const endpoint = JSON.parse(await once(owner.stdout, 'data'));
    await expect(firstRow({ ...endpoint, ssl }, 'DO 1')).rejects.toThrow('secure connection');
    const [folder] = await firstRow(endpoint, 'SELECT @@datadir');
    expect(existsSync(folder)).toBe(true);

    owner.kill('SIGKILL');
    await vi.waitUntil(() => !existsSync(folder), 30_000);
    await expect(firstRow(endpoint, 'DO 1')).rejects.toThrow('ECONNREFUSED');
  });
});
