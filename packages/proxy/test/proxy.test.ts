import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import tls from 'node:tls';
import { generate } from 'selfsigned';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startProxy } from '../src/index.ts';

/** A protocol of lines: it greets, echoes, and is busy between `begin` and `end`. */
function serveLines(host, plain, address) {
  const secureContext = host.tls;
  const socket = secureContext
    ? new tls.TLSSocket(plain, { isServer: true, secureContext })
    : plain;
  let busy = false;
  let draining = false;
  const leaveIfDue = () => draining && !busy && socket.end('bye');
  socket.write(address);
  createInterface(socket)
    .on('error', () => undefined)
    .on('line', (line) => {
      busy = line === 'begin';
      if (!leaveIfDue()) socket.write(line);
    });
  return {
    closed: new Promise((resolve) => socket.on('close', resolve)),
    drain() {
      draining = true;
      leaveIfDue();
    },
  };
}

async function start(options = {}, serve = serveLines) {
  let host;
  const logger = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const proxy = await startProxy({
    host: '127.0.0.1',
    port: 0,
    users: [],
    logger,
    openSession: async () => ({ close: async () => undefined }),
    frontEnd: {
      start(given) {
        host = given;
        return (socket, address) => serve(host, socket, address);
      },
    },
    ...options,
  });
  onTestFinished(() => proxy.close(0));
  return { proxy, host, logger };
}

const heard = async (socket) => String(await once(socket, 'data'));
async function greeted(socket) {
  expect(await heard(socket)).toBe('127.0.0.1');
  return socket;
}
function say(socket, line) {
  socket.write(`${line}\n`);
  return heard(socket);
}

describe('connections', () => {
  it('outlive a neighbour that is reset', async () => {
    const { proxy } = await start();
    const survivor = await greeted(connect(proxy.address));
    (await greeted(connect(proxy.address))).resetAndDestroy();
    expect(await say(survivor, 'hello')).toBe('hello');
  });

  it('outlive a fault in the front end', async () => {
    const serve = vi.fn(serveLines).mockImplementationOnce(() => {
      throw new Error('broken');
    });
    const { proxy, logger } = await start({}, serve);
    await once(connect(proxy.address), 'close');
    expect(logger.error.mock.calls[0][0]).toMatchObject({ error: 'broken' });
    await greeted(connect(proxy.address));
  });

  it('are limited by sessions, which give their place back once', async () => {
    const openSession = vi.fn(async () => ({ close: async () => undefined }));
    const { host } = await start({ limits: { connections: 1 }, openSession });
    openSession.mockRejectedValueOnce(new Error('no such database'));
    await expect(host.openSession({})).rejects.toThrow('no such database');
    const first = await host.openSession({});
    await expect(host.openSession({})).rejects.toMatchObject({ diagnostic: { code: '53300' } });
    await first.close();
    await host.openSession({});
    await first.close();
    await expect(host.openSession({})).rejects.toThrow('too many clients');
  });

  it('need a free port', async () => {
    const { port } = (await start()).proxy.address;
    await expect(start({ port })).rejects.toThrow(`127.0.0.1:${port}: the port is already in use`);
  });
});

describe('closing', () => {
  it('dismisses idle clients and waits for busy ones', async () => {
    const { proxy } = await start();
    const idle = await greeted(connect(proxy.address));
    const busy = await greeted(connect(proxy.address));
    await say(busy, 'begin');
    const closed = proxy.close(600_000);
    expect(await heard(idle)).toBe('bye');
    expect(await say(busy, 'end')).toBe('bye');
    await closed;
    await expect(once(connect(proxy.address), 'connect')).rejects.toThrow('ECONNREFUSED');
  });

  it('cuts off those that outstay the grace time, under TLS too', async () => {
    const { proxy } = await start({ tls: {} });
    const busy = await greeted(tls.connect({ ...proxy.address, rejectUnauthorized: false }));
    await say(busy, 'begin');
    await Promise.all([proxy.close(1), once(busy, 'close')]);
    expect(busy.destroyed).toBe(true);
  });
});

it('serves the certificate in its files, and names files that are no good', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'shardloom-proxy-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const pems = await generate([{ name: 'commonName', value: 'localhost' }], {
    algorithm: 'sha256',
  });
  const [certFile, keyFile] = [join(folder, 'a.crt'), join(folder, 'a.key')];
  await writeFile(certFile, pems.cert);
  await expect(start({ tls: { certFile, keyFile } })).rejects.toThrow(/a\.key: ENOENT/);
  await writeFile(keyFile, 'not a key');
  await expect(start({ tls: { certFile, keyFile } })).rejects.toThrow('cannot set up TLS');
  await writeFile(keyFile, pems.private);
  const { proxy } = await start({ tls: { certFile, keyFile } });
  await greeted(tls.connect({ ...proxy.address, ca: pems.cert, servername: 'localhost' }));
});

it.each([
  ['APP', '127.0.0.1', '127.0.0.1'],
  ['app', '::ffff:127.0.0.1', '127.0.0.1'],
  ['app', '127.0.0.2', 'localhost'],
  ['app', '::1', 'localhost'],
  ['app', '2001:db8::1', '2001:db8:0:0::1'],
  ['app', '192.0.2.1', '%'],
  ['ops', '192.0.2.1', undefined],
  ['nobody', '127.0.0.1', undefined],
])('matches %s from %s to the entry for %s', async (name, address, expected) => {
  const users = ['%', 'localhost', '127.0.0.1', '2001:db8:0:0::1']
    .map((host) => ({ name: 'App', host }))
    .concat({ name: 'ops', host: 'localhost' });
  const { host } = await start({ users });
  expect(host.findUser(name, address)?.host).toBe(expected);
});
