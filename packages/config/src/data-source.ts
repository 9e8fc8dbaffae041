import type { DataSourceConfig } from '@shardloom/spi';
import { z } from 'zod';
import { poolKeys, readPool } from './pool.ts';
import { anyValues, name } from './schemas.ts';
import type { Section } from './section.ts';

const urlKeys = ['url', 'jdbcUrl', 'standardJdbcUrl'] as const;

const schema = z.strictObject({
  ...anyValues([...urlKeys, ...poolKeys]),
  username: z.string().optional(),
  password: z.string().optional(),
  spare: z.boolean().optional(),
  flavor: z.string().optional(),
  props: z.record(z.string(), z.string()).optional(),
  tables: z.record(z.string(), z.record(z.string(), z.string())).optional(),
  customPoolProps: z.record(z.string(), z.unknown()).optional(),
});

export function readDataSource(sourceName: string, section: Section): DataSourceConfig {
  const { username, password, spare, flavor, props, tables = {} } = section.read(schema);
  const written = section.oneOf(urlKeys);
  if (!written) throw section.mistake(['url'], 'is required');
  const url = written.read(name);
  return {
    name: sourceName,
    url,
    username,
    password,
    pool: readPool(section),
    spare,
    props: { ...props, ...(flavor !== undefined && { flavor }) },
    tables,
    mistake: section.mistake,
    ignoreParameters(names) {
      // What follows a password may be the rest of it, cut off by an "&" that was not escaped.
      const afterPassword = /password=([^]*)/i.exec(url)?.[1] ?? '';
      const suspects = new URLSearchParams(afterPassword.replaceAll('&amp;', '&'));
      for (const parameter of names) {
        const shown = /^[\w.]+$/.test(parameter) && !suspects.has(parameter);
        written.unused(`?${shown ? parameter : '(not shown)'}`);
      }
    },
  };
}
