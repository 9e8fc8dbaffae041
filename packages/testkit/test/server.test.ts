import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import pg from 'pg';
import { describe, expect, it, vi } from 'vitest';
import { findPostgres, jdbcUrl, runTool, startPostgres } from '../src/index.ts';

const psql = (endpoint, input) => runTool('psql', endpoint, ['-Atq'], { input });

describe.runIf(await findPostgres())('a throwaway server', () => {
  it('takes its options, and keeps its data over a stop and a kill', async () => {
    const settings = { cluster_name: "it's" };
    const server = await startPostgres({ auth: 'md5', tls: true, settings });
    const shop = await server.createDatabase('my shop');
    expect(jdbcUrl(shop)).toBe(`jdbc:postgresql://127.0.0.1:${server.port}/my%20shop`);
    const facts = await psql(
      shop,
      `CREATE TABLE t AS SELECT 'é'; SHOW cluster_name; SHOW timezone;
       SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid();
       SELECT left(rolpassword, 3) FROM pg_authid WHERE rolname = user`,
    );
    expect(facts).toEqual({ status: 0, stdout: "it's\nUTC\nt\nmd5\n", stderr: '' });
    expect((await psql({ ...shop, password: 'wrong' }, '')).stderr).toContain('authentication');

    await server.stop();
    expect((await psql(shop, 'TABLE t')).status).toBe(2);
    await server.restart();
    expect((await psql(shop, 'TABLE t')).stdout).toBe('é\n');

    await psql(shop, "BEGIN; DELETE FROM t; PREPARE TRANSACTION 'kept'");
    await server.kill();
    expect((await psql(shop, 'TABLE t')).status).toBe(2);
    await server.restart();
    expect((await psql(shop, 'SELECT gid FROM pg_prepared_xacts')).stdout).toBe('kept\n');
    await server.stop();
  });

  it('says why it cannot start', async () => {
    await expect(startPostgres({ settings: { nonsense: '1' } })).rejects.toThrow('"nonsense"');
  });

  it('goes with a process that is killed', async () => {
    const script = `
      const { startPostgres } = await import(process.argv[1]);
      console.log(JSON.stringify(await (await startPostgres()).createDatabase('d')));
      process.stdin.resume();`;
    const built = new URL('../dist/index.js', import.meta.url).href;
    const owner = spawn(process.execPath, ['--input-type=module', '-e', script, built]);
    const endpoint = JSON.parse(await once(owner.stdout, 'data'));
    const folder = (await psql(endpoint, 'SHOW data_directory')).stdout.trim();
    expect(existsSync(folder)).toBe(true);

    owner.kill('SIGKILL');
    await vi.waitUntil(() => !existsSync(folder), 30_000);
    await expect(new pg.Client(endpoint).connect()).rejects.toThrow('ECONNREFUSED');
  });
});
