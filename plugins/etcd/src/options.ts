import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf, propReader, type Props, type RegistryContext } from '@shardloom/spi';
import type { IOptions } from 'etcd3';

export interface EtcdOptions {
  readonly client: Pick<IOptions, 'credentials' | 'auth'> & { readonly hosts: string[] };
  /** What every key begins with. */
  readonly prefix: string;
  readonly leaseSeconds: number;
}

const known = [
  'server-lists',
  'namespace',
  'timeToLiveSeconds',
  'username',
  'password',
  'ca-file',
  'cert-file',
  'key-file',
];

export async function readOptions(
  props: Props,
  { mistake, folder, logger }: RegistryContext,
): Promise<EtcdOptions> {
  const read = propReader(props, mistake);
  const unused = Object.keys(props).filter((name) => !known.includes(name));
  if (unused.length > 0)
    logger.warn({}, `these props of etcd have no effect: ${unused.join(', ')}`);

  const hosts = read
    .text('server-lists')
    .split(',')
    .map((host) => host.trim().replace(/\/$/, ''));
  if (!hosts.every((host) => /^(https?:\/\/)?([\w.-]+|\[[\da-f:]+\]):\d+$/i.test(host)))
    throw mistake(['server-lists'], 'expected host:port or http://host:port, with commas between');
  const namespace = read.text('namespace', 'shardloom');
  if (!/^[\w.-]+$/.test(namespace))
    throw mistake(['namespace'], 'expected only letters, digits and the signs _ . -');

  async function file(name: string): Promise<Buffer | undefined> {
    const path = props[name];
    if (path === undefined) return undefined;
    return readFile(resolve(folder, path)).catch((error: unknown) => {
      throw mistake([name], messageOf(error));
    });
  }
  const [rootCertificate, certChain, privateKey] = await Promise.all(
    ['ca-file', 'cert-file', 'key-file'].map(file),
  );
  if (!rootCertificate && (certChain ?? privateKey))
    throw mistake(['ca-file'], 'is required with a certificate');
  const { username, password = '' } = props;
  return {
    client: {
      hosts,
      ...(rootCertificate && { credentials: { rootCertificate, certChain, privateKey } }),
      ...(username !== undefined && { auth: { username, password } }),
    },
    prefix: `/${namespace}/shardloom/`,
    leaseSeconds: read.integer('timeToLiveSeconds', 2, 10, 3600),
  };
}
