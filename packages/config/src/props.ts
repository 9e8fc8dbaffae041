import { resolve } from 'node:path';
import type { KernelProps, Limits } from '@shardloom/spi';
import { defaultLimits, defaultMaxMergeBytes } from '@shardloom/spi';
import { z } from 'zod';
import { name } from './schemas.ts';
import type { Section } from './section.ts';
import { nearest } from './spelling.ts';

export interface Props extends KernelProps {
  readonly port: number | undefined;
  /** In lower case. */
  readonly protocol: string | undefined;
  /** Set when TLS is enabled. */
  readonly tls: TlsConfig | undefined;
  readonly limits: Limits;
  /** How long clients have to finish their transactions when the proxy stops. */
  readonly shutdownMs: number;
}

/** Both files, as absolute paths, or neither. */
export interface TlsConfig {
  readonly certFile?: string;
  readonly keyFile?: string;
  readonly required: boolean;
}

/** ShardingSphere's own, listed so that none is taken for a misspelling of one that is used. */
const ignored = [
  'agent-plugins-enabled',
  'cdc-server-port',
  'check-duplicate-table-enabled',
  'check-table-metadata-enabled',
  'groovy-inline-expression-parsing-cache-max-size',
  'kernel-executor-size',
  'load-table-metadata-batch-size',
  'max-connections-size-per-query',
  'max-union-size-per-datasource',
  'metadata-identifier-case-sensitivity',
  'proxy-backend-driver-type',
  'proxy-backend-executor-suitable',
  'proxy-backend-query-fetch-size',
  'proxy-frontend-executor-size',
  'proxy-frontend-flush-threshold',
  'proxy-frontend-ssl-cipher',
  'proxy-frontend-ssl-version',
  'proxy-hint-enabled',
  'proxy-instance-type',
  'proxy-mysql-default-version',
  'proxy-netty-backlog',
  'proxy-opentracing-enabled',
  'show-process-list-enabled',
  'sql-comment-parse-enabled',
  'sql-federation-enabled',
  'sql-federation-type',
  'sql-simple',
  'system-log-level',
];

/** Says what `transaction.defaultType` does, and is read with it. */
export const olderTypeKey = 'proxy-transaction-type';
const tlsKey = 'proxy-frontend-ssl-enabled';
const requiredKey = 'proxy-frontend-ssl-required';
const certKey = 'proxy-frontend-ssl-cert-file';
const keyKey = 'proxy-frontend-ssl-key-file';

/** A timer that is set for longer goes off at once. */
const longestTimerSeconds = 2_147_483;

const seconds = (defaultMs: number): z.ZodDefault<z.ZodNumber> =>
  z
    .number()
    .min(0)
    .default(defaultMs / 1000);

const schema = z.object({
  'sql-show': z.boolean().default(false),
  'strict-schema': z.boolean().default(true),
  // A statement is one string, and a runtime has a limit for those.
  'max-staged-bytes': z
    .int()
    .min(1)
    .max(2 ** 28)
    .default(2 ** 27),
  'max-merge-bytes': z.int().min(1).default(defaultMaxMergeBytes),
  'proxy-default-port': z.int().min(0).max(65535).optional(),
  'proxy-frontend-database-protocol-type': z.string().optional(),
  'proxy-frontend-max-connections': z.int().default(defaultLimits.connections),
  'proxy-frontend-max-pending-logins': z.int().min(0).default(defaultLimits.pendingLogins),
  'proxy-frontend-login-timeout': seconds(defaultLimits.loginMs),
  // ShardingSphere has no least value for it.
  'proxy-frontend-connection-idle-timeout': z.number().default(defaultLimits.idleMs / 1000),
  'proxy-frontend-idle-in-transaction-timeout': seconds(defaultLimits.idleInTransactionMs),
  'proxy-frontend-statement-timeout': seconds(defaultLimits.statementMs),
  'proxy-frontend-max-packet-bytes': z
    .int()
    .min(2 ** 16)
    .max(2 ** 28)
    .default(defaultLimits.packetBytes),
  'proxy-frontend-max-prepared-statements': z
    .int()
    .min(1)
    .default(defaultLimits.preparedStatements),
  'proxy-shutdown-timeout': z.number().min(0).max(longestTimerSeconds).default(10),
  [tlsKey]: z.boolean().optional(),
  [requiredKey]: z.boolean().default(false),
  [certKey]: name.optional(),
  [keyKey]: name.optional(),
});

export function readProps(section: Section, directory: string): Props {
  const props = section.read(schema);
  ignoreOthers(section);
  const protocol = props['proxy-frontend-database-protocol-type']?.toLowerCase();
  return {
    sqlShow: props['sql-show'],
    strictSchema: props['strict-schema'],
    maxStagedBytes: props['max-staged-bytes'],
    maxMergeBytes: props['max-merge-bytes'],
    port: props['proxy-default-port'],
    protocol: protocol === 'mariadb' ? 'mysql' : protocol || undefined,
    tls: readTls(props, section, directory),
    limits: {
      connections: Math.max(props['proxy-frontend-max-connections'], 0),
      pendingLogins: props['proxy-frontend-max-pending-logins'],
      loginMs: 1000 * props['proxy-frontend-login-timeout'],
      idleMs: 1000 * Math.max(props['proxy-frontend-connection-idle-timeout'], 0),
      idleInTransactionMs: 1000 * props['proxy-frontend-idle-in-transaction-timeout'],
      statementMs: 1000 * props['proxy-frontend-statement-timeout'],
      packetBytes: props['proxy-frontend-max-packet-bytes'],
      preparedStatements: props['proxy-frontend-max-prepared-statements'],
    },
    shutdownMs: 1000 * props['proxy-shutdown-timeout'],
  };
}

/** ShardingSphere takes any prop, and each version has had its own. Only a misspelling is refused. */
function ignoreOthers(section: Section): void {
  const known = [...Object.keys(schema.shape), olderTypeKey];
  const others = section.keys().filter((key) => !known.includes(key));
  // Names with dots are those of version 4, which version 5 passes over too.
  for (const word of others.filter((key) => !key.includes('.'))) {
    if (known.includes(nearest(word, [...ignored, ...known]) ?? ''))
      throw section.mistake([word], 'unknown key', { word, known });
  }
  section.ignore(others);
}

function readTls(
  props: z.output<typeof schema>,
  section: Section,
  directory: string,
): TlsConfig | undefined {
  const { [requiredKey]: required, [tlsKey]: enabled = required } = props;
  const { [certKey]: cert, [keyKey]: key } = props;
  if (required && !enabled) throw section.mistake([requiredKey], `needs ${tlsKey} to be true`);
  if (cert === undefined && key === undefined) return enabled ? { required } : undefined;
  if (cert === undefined) throw section.mistake([keyKey], `needs ${certKey} as well`);
  if (key === undefined) throw section.mistake([certKey], `needs ${keyKey} as well`);
  if (enabled)
    return { certFile: resolve(directory, cert), keyFile: resolve(directory, key), required };
  section.at(certKey).warn(`has no effect unless ${tlsKey} is true`);
  return undefined;
}
