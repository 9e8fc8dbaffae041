import console from 'node:console';
import { once } from 'node:events';
import process from 'node:process';
import { loadConfig } from '@shardloom/config';
import { createKernel } from '@shardloom/kernel';
import postgresql from '@shardloom/postgresql';
import { startProxy } from '@shardloom/proxy';
import sharding from '@shardloom/sharding';
import { frontEnds } from '@shardloom/spi';
import transaction from '@shardloom/transaction';
import { stages } from './stages.js';

const [folder = 'conf', port = '3307'] = process.argv.slice(2);
const { databases, props, users } = await loadConfig(folder);
const log = (fields, message) => console.error(message, fields);
const logger = { info: log, warn: log, error: log };

const plugins = [postgresql, sharding, transaction];
const kernel = await createKernel({ plugins, stages, databases, props, logger });
const proxy = await startProxy({
  host: '127.0.0.1',
  port: Number(port),
  frontEnd: kernel.services.find(frontEnds, 'postgresql'),
  users,
  tls: props.tls,
  limits: props.limits,
  logger,
  serverSettings: () => kernel.serverSettings,
  openSession: (session) => kernel.openSession(session),
});
console.log(`Listening on port ${proxy.address.port}`);

await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await proxy.close();
await kernel.close();
