import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Deployment, Engine } from '@shardloom/e2e';
import type { Endpoint } from '@shardloom/testkit';
import type { Table } from './tables.ts';

/** One way to reach the tables. */
export interface Tier {
  readonly endpoint: Endpoint;
  /** The process that stands between client and server, if one does. */
  readonly pid?: number | undefined;
  /** It leads to the plain database, and has no tables of its own. */
  readonly passes?: boolean;
  stop?(): unknown;
}

export interface Site {
  readonly engine: Engine;
  readonly deployment: Deployment;
  readonly tables: readonly Table[];
}

export async function bareRelay({ deployment: { reference } }: Site): Promise<Tier> {
  const relay = fork(join(import.meta.dirname, 'relay.js'), [String(reference.port)]);
  const [{ port }] = (await once(relay, 'message')) as [AddressInfo];
  return {
    endpoint: { ...reference, port },
    pid: relay.pid,
    passes: true,
    stop: () => relay.kill(),
  };
}
