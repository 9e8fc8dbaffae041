import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { ConfigError, SqlError } from '@shardloom/spi';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { frontEnd } from '../src/frontend/index.ts';
import { deallocatedName } from '../src/frontend/prepared.ts';
import { opening, untyped } from '../src/wire/codes.ts';
import { Writer } from '../src/wire/writer.ts';

const users = [undefined, 'md5', 'Password'].map((authentication) => ({
  name: authentication ?? 'scram',
  password: 'sécret',
  authentication,
}));

/** It has no databases, so a login that gets as far as 3D000 has passed every check. */
const host = {
  users,
  findUser: (name) => users.find((user) => user.name === name),
  openSession({ database, settings }) {
    const detail = JSON.stringify(Object.fromEntries(settings));
    return Promise.reject(new SqlError({ code: '3D000', message: database, detail }));
  },
};

describe('login', () => {
  const accept = frontEnd.start(host);
  const clients = [];
  const server = createServer((socket) =>
    clients.push(accept(socket, '127.0.0.1', { enter() {} })),
  );
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(async () => {
    await Promise.all(clients.map((client) => client.closed));
    server.close();
  });

  const logIn = (options) =>
    new pg.Client({ host: '127.0.0.1', port: server.address().port, ssl: false, ...options })
      .connect()
      .catch((error) => error);

  /** Everything that the front end says before it hangs up. */
  async function answerTo(write) {
    const socket = connect(server.address().port, '127.0.0.1');
    const out = new Writer();
    write(out);
    out.flush(socket);
    return Buffer.concat(await socket.toArray()).toString('latin1');
  }

  function startup(out, version, ...words) {
    out.begin(untyped).int32(version);
    for (const word of words) out.string(word);
    out.byte(0).end();
  }

  test.each(users)('as $name', async ({ name: user, password }) => {
    expect(await logIn({ user, password, database: 'shop' })).toMatchObject({
      code: '3D000',
      message: 'shop',
    });
    expect(await logIn({ user, password: 'wrong' })).toMatchObject({ code: '28P01' });
  });

  test('an unknown user looks like a wrong password', async () => {
    expect(await logIn({ user: 'nobody', password: 'sécret' })).toMatchObject({
      code: '28P01',
      message: 'password authentication failed for user "nobody"',
    });
  });

  test('options become settings, and parameters win over them', async () => {
    const { detail } = await logIn({
      user: 'md5',
      password: 'sécret',
      application_name: 'app',
      options: String.raw`-c DateStyle=ISO,\ DMY --lock-timeout=5 -capplication_name=other`,
    });
    expect(JSON.parse(detail)).toMatchObject({
      datestyle: 'ISO, DMY',
      lock_timeout: '5',
      application_name: 'app',
    });
  });

  test.each([
    ['protocol 2', [2 << 16], 'C0A000'],
    ['no user', [opening.protocol3], 'C28000'],
    ['replication', [opening.protocol3, 'user', 'md5', 'replication', 'database'], 'C0A000'],
    ['a bad option', [opening.protocol3, 'user', 'md5', 'options', '-F'], 'C08P01'],
  ])('%s is refused', async (_, packet, code) => {
    expect(await answerTo((out) => startup(out, ...packet))).toContain(code);
  });

  test('a newer protocol is talked down, after encryption is declined', async () => {
    const answer = await answerTo((out) => {
      out.begin(untyped).int32(opening.gssEncryption).end();
      out.begin(untyped).int32(opening.tls).end();
      startup(out, opening.protocol3 + 2, 'user', 'md5', '_pq_.x', '1');
      out.signal(0x58);
    });
    expect(answer.slice(0, 23)).toBe('NNv\0\0\0\x13\0\x03\0\0\0\0\0\x01_pq_.x\0R');
  });

  test('a large packet is refused from its header', async () => {
    const answer = await answerTo((out) => out.framed(Buffer.from([0, 1, 0, 0])));
    expect(answer).toContain('over the limit of 10000');
  });
});

test('an unknown authenticator is a mistake at start-up', () => {
  const kerberos = [{ name: 'ann', authentication: 'GSS' }];
  expect(() => frontEnd.start({ ...host, users: kerberos })).toThrow(ConfigError);
});

test.each([
  ['DEALLOCATE _Pg3_0', '_pg3_0'],
  ['/* c */ deallocate prepare "S ""1" ; -- done', 'S "1'],
  ['DEALLOCATE prepare', 'prepare'],
  ['DEALLOCATE "all"', 'all'],
  ['DEALLOCATE PREPARE ALL', undefined],
  ['DEALLOCATE a b', undefined],
  ['SELECT 1 -- DEALLOCATE a', undefined],
])('the statement that %s drops', (sql, name) => expect(deallocatedName(sql)).toBe(name));
