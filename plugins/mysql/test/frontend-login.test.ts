import { createSecureContext } from 'node:tls';
import { ConfigError, Refusal, SqlError } from '@shardloom/spi';
import { findMariadbClient, runMariadb, selfSignedCertificate } from '@shardloom/testkit';
import fc from 'fast-check';
import mysql from 'mysql2/promise';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { diagnose } from '../src/frontend/faults.ts';
import { frontEnd } from '../src/frontend/index.ts';
import { capability } from '../src/wire/codes.ts';
import { readError } from '../src/wire/replies.ts';
import { dialRaw, listen, password } from './frontend-support.ts';

const methods = { native: undefined, sha2: 'Caching_Sha2_Password', clear: 'clear_text' };
const users = Object.entries(methods).flatMap(([name, authentication]) => [
  { name, authentication, password },
  { name: `${name}-cli`, authentication, password },
  { name: `${name}-open`, authentication, password: '' },
]);
const serverSettings = new Map([
  ['flavour', 'mariadb'],
  ['handshake_version', '5.5.5-10.11.0-MariaDB'],
  ['collation_server_id', '45'],
  ['sql_mode', 'NO_BACKSLASH_ESCAPES'],
]);
const tls = createSecureContext(await selfSignedCertificate());
const client = findMariadbClient();
const ssl = { rejectUnauthorized: false };

let asked;
/** It has no databases, so a login that gets as far as 1049 has passed every check. */
const host = {
  users,
  serverSettings,
  openSession(options) {
    asked = options;
    return Promise.reject(new SqlError({ code: '3D000', message: '', schema: 'shop' }));
  },
};

describe('login', () => {
  let front;
  beforeAll(async () => (front = await listen({ ...host, tls })));
  afterAll(() => front.close());

  const logIn = (options, { login } = front) =>
    mysql.createConnection({ ...login, enableCleartextPlugin: true, ...options }).catch((e) => e);
  const passed = { errno: 1049, message: "Unknown database 'shop'" };

  test.each(Object.keys(methods))('by %s over TLS', async (user) => {
    expect(await logIn({ user, ssl, password: 'wrong' })).toMatchObject({ errno: 1045 });
    expect(await logIn({ user, ssl, password: '' })).toMatchObject({ errno: 1045 });
    expect(await logIn({ user, ssl })).toMatchObject(passed);
  });

  test.each(['native-open', 'sha2-open'])('as %s, who has no password', async (user) => {
    expect(await logIn({ user, password: '' })).toMatchObject(passed);
    expect(await logIn({ user, ssl })).toMatchObject({ errno: 1045 });
  });

  test.runIf(client).each([
    ['native-cli', '--skip-ssl'],
    ['native-cli', '--default-auth=caching_sha2_password'],
    ['sha2-cli', '--skip-ssl'],
    ['sha2-cli', '--ssl'],
    ['clear-cli', '--ssl'],
  ])('by the mariadb client as %s with %s', async (user, flag) => {
    const run = (password) => runMariadb({ ...front.login, user, password }, [flag]);
    expect((await run('wrong')).stderr).toContain('ERROR 1045 (28000)');
    expect((await run(password)).stderr).toContain('ERROR 1049 (42000)');
  });

  test('caching_sha2_password needs the key for a first login only', async () => {
    const own = await listen({ ...host, users: users.filter(({ name }) => name === 'sha2') });
    const withKey = { allowPublicKeyRetrieval: true };
    const needsKey = { code: 'PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED' };
    expect(await logIn({ ...withKey, password: 'wrong' }, own)).toMatchObject({ errno: 1045 });
    expect(await logIn({}, own)).toMatchObject(needsKey);
    expect(await logIn(withKey, own)).toMatchObject(passed);
    expect(await logIn({}, own)).toMatchObject(passed);
    expect(await logIn({ password: 'wrong' }, own)).toMatchObject(needsKey);
    expect(await logIn({ user: 'nobody' }, own)).toMatchObject(needsKey);
    await own.close();
  });

  test('a password is never asked for in the clear', async () => {
    expect(await logIn({ user: 'clear' })).toMatchObject({ errno: 3159 });
  });

  test('an unknown user looks like a wrong password', async () => {
    expect(await logIn({ user: 'nobody', ssl })).toMatchObject({
      errno: 1045,
      message: "Access denied for user 'nobody'@'127.0.0.1' (using password: YES)",
    });
  });

  test('the handshake becomes settings', async () => {
    await logIn({ charset: 'latin1_german1_ci', database: 'café' });
    expect(asked.database).toBe('café');
    expect(Object.fromEntries(asked.settings)).toEqual({
      character_set_client: "'latin1'",
      character_set_results: "'latin1'",
      collation_connection: "'latin1_german1_ci'",
      found_rows: '1',
      ignore_space: '1',
    });
    await logIn({ charsetNumber: 255, flags: ['-FOUND_ROWS', '-IGNORE_SPACE'] });
    expect(asked.database).toBeUndefined();
    expect([...asked.settings.values()]).toEqual([
      "'utf8mb4'",
      "'utf8mb4'",
      "'utf8mb4_general_ci'",
    ]);
  });

  test.runIf(client)('a character set that cannot be read is named', async () => {
    const { stderr } = await runMariadb(front.login, ['--default-character-set=swe7']);
    expect(stderr).toMatch(/ERROR 1115.*'swe7'/);
  });

  test("the greeting is the home server's, without what the proxy lacks", async () => {
    const { greeting, socket } = await dialRaw(front.login);
    socket.destroy();
    expect(greeting).toMatchObject({ version: '5.5.5-10.11.0-MariaDB', status: 0x202 });
    const { compress, queryAttributes } = capability;
    expect(greeting.capabilities & (compress | queryAttributes)).toBe(0);
  });

  test.each([
    ['a large packet, from its header', [0, 0, 1, 1], '1153'],
    ['a packet out of order', [1, 0, 0, 7, 0], '1156'],
    ['a protocol before 4.1', [5, 0, 0, 1, 0, 0, 0, 0, 0], '1043'],
  ])('refuses %s', async (_, bytes, errno) => {
    const { socket, read } = await dialRaw(front.login);
    socket.write(Buffer.from(bytes));
    expect(readError(await read()).extra).toEqual({ errno });
    expect(await read()).toBeUndefined();
  });

  test('no noise opens a session or is taken for an internal error', async () => {
    asked = undefined;
    const noise = fc.array(fc.uint8Array({ maxLength: 120, size: 'max' }), { maxLength: 3 });
    const survives = fc.asyncProperty(noise, async (payloads) => {
      const { socket, out, read } = await dialRaw(front.login);
      for (const [index, payload] of payloads.entries()) {
        out.sequence = 2 * index + 1;
        out.packet(Buffer.from(payload));
      }
      socket.end(out.take());
      while (await read());
    });
    await fc.assert(survives, { seed: 1, numRuns: 200 });
    expect([asked, front.faults]).toEqual([undefined, []]);
  });
});

test('an unknown authenticator is a mistake at start-up', () => {
  const md5 = [{ name: 'ann', authentication: 'MD5' }];
  expect(() => frontEnd.start({ ...host, users: md5 })).toThrow(ConfigError);
});

test.each([
  [new Refusal('this', 'Do that.').diagnostic, '1235 42000 Shardloom cannot run this. Do that.'],
  [{ code: '42P01', schema: 'shop', table: 't' }, "1146 42S02 Table 'shop.t' doesn't exist"],
  [{ code: '3D000' }, '1046 3D000 No database selected'],
  [{ code: '57014' }, '1317 70100 Query execution was interrupted'],
  [{ code: '08006', message: 'lost ds_0' }, '1429 HY000 lost ds_0'],
  [{ code: '53200', message: 'full' }, '1105 HY000 full'],
  [{ code: '0A000', message: 'its own', extra: { errno: '1312' } }, '1312 0A000 its own'],
])('the error %o is told as %s', (diagnostic, expected) => {
  const { extra, code, message } = diagnose(new SqlError(diagnostic));
  expect(`${extra.errno} ${code} ${message}`).toBe(expected);
});

test('an internal error is logged by its place, without its text', () => {
  const logged = [];
  const logger = { error: (fields) => logged.push(fields) };
  const { extra } = diagnose(new TypeError("SELECT 'private\n  at home'"), logger);
  expect(extra).toEqual({ errno: '1105' });
  expect(logged).toEqual([{ type: 'TypeError', stack: expect.stringContaining('frontend-login') }]);
  expect(logged[0].stack).not.toMatch(/private|at home/);
});
