import type { DataSourceConfig, PoolConfig } from '@shardloom/spi';
import { z } from 'zod';
import { anyValues, name } from './schemas.ts';
import type { Section } from './section.ts';

/** The longest that a timer can wait. */
const forever = 2 ** 31 - 1;
const milliseconds = z.int().min(0).max(forever).optional();
const ignored = [
  'customPoolProps',
  'dataSourceClassName',
  'driverClassName',
  'poolName',
  'connectionTestQuery',
  'validationTimeout',
  'keepaliveTime',
  'leakDetectionThreshold',
] as const;

/** Each of ShardingSphere's keys is followed by its Hikari names. */
const schema = z.strictObject({
  url: name.optional(),
  jdbcUrl: name.optional(),
  standardJdbcUrl: name.optional(),
  username: z.string().optional(),
  password: z.string().optional(),
  maxPoolSize: z.int().min(1).optional(),
  maximumPoolSize: z.int().min(1).optional(),
  minPoolSize: z.int().min(0).optional(),
  minimumIdle: z.int().min(0).optional(),
  connectionTimeoutMilliseconds: milliseconds,
  connectionTimeout: milliseconds,
  idleTimeoutMilliseconds: milliseconds,
  idleTimeout: milliseconds,
  maxLifetimeMilliseconds: milliseconds,
  maxLifetime: milliseconds,
  readOnly: z.boolean().optional(),
  ...anyValues(ignored),
});

type Fields = z.output<typeof schema>;

export function readDataSource(sourceName: string, section: Section): DataSourceConfig {
  const fields = section.read(schema);
  section.ignore(ignored);
  if (fields.readOnly) {
    throw section.mistake(
      ['readOnly'],
      'Shardloom cannot keep a data source read-only; remove this, and restrict its database user',
    );
  }

  function oneOf<Key extends keyof Fields>(...synonyms: Key[]): Fields[Key] | undefined {
    const [first, second] = synonyms.filter((key) => fields[key] !== undefined);
    if (first && second) throw section.mistake([second], `means the same as ${first}; keep one`);
    return first && fields[first];
  }

  const url = oneOf('url', 'jdbcUrl', 'standardJdbcUrl');
  if (url === undefined) throw section.mistake(['url'], 'is required');
  const maxSize = oneOf('maxPoolSize', 'maximumPoolSize') ?? 50;
  const minSize = oneOf('minPoolSize', 'minimumIdle') ?? 1;
  if (minSize > maxSize) section.warn(`the pool's minimum is lowered to its maximum, ${maxSize}`);
  const timeout = oneOf('connectionTimeoutMilliseconds', 'connectionTimeout') ?? 30_000;
  const pool: PoolConfig = {
    maxSize,
    minSize: Math.min(minSize, maxSize),
    acquireTimeoutMs: timeout === 0 ? forever : timeout,
    idleTimeoutMs: oneOf('idleTimeoutMilliseconds', 'idleTimeout') ?? 60_000,
    maxLifetimeMs: oneOf('maxLifetimeMilliseconds', 'maxLifetime') ?? 2_100_000,
  };
  const { username, password } = fields;
  return { name: sourceName, url, username, password, pool, mistake: section.mistake };
}
