import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parseConfig } from '@shardloom/config';
import type { Kernel } from '@shardloom/kernel';
import type { Logger, User } from '@shardloom/spi';
import { ConfigError, drain, required } from '@shardloom/spi';
import { serve, type Server } from '../serve.ts';
import { citiesCsv, queriesToTry, shopConfig, shopStatements } from './shop.ts';

/** The version of what the demo keeps on disk. */
const demoFormat = '1';

export async function startDemo(
  dataDirectory: string,
  port: number,
  logger: Logger,
): Promise<Server> {
  const directory = resolve(dataDirectory);
  await mkdir(directory, { recursive: true });
  // Written once the shop is whole, so a first start that is cut short is simply done again.
  const marker = join(directory, 'shardloom-demo-format');
  const format = existsSync(marker) ? (await readFile(marker, 'utf8')).trim() : undefined;
  if (format !== undefined && format !== demoFormat) {
    throw new ConfigError(
      `${marker}: this demo data has format "${format}", and only ${demoFormat} is known`,
    );
  }

  const files = join(directory, 'files');
  // The folder is the user's to change once it exists.
  if (await mkdir(files, { recursive: true }))
    await writeFile(join(files, 'cities.csv'), citiesCsv);

  const configuration = parseConfig(shopConfig(directory), directory);
  async function beforeListening(kernel: Kernel): Promise<void> {
    if (format !== undefined) return;
    await seed(kernel, required(configuration.users[0], 'the demo user'));
    await writeFile(`${marker}.new`, `${demoFormat}\n`);
    await rename(`${marker}.new`, marker);
  }
  return serve({ configuration, logger, host: '127.0.0.1', port, beforeListening });
}

async function seed(kernel: Kernel, user: User): Promise<void> {
  const session = await kernel.openSession({
    database: 'shop',
    user,
    settings: new Map(),
    onNotice: () => undefined,
  });
  try {
    for (const statement of shopStatements().flatMap((sql) => session.split(sql))) {
      const outcome = await session.execute(statement, { more: true });
      if (outcome.kind === 'result') await drain(outcome.stream);
    }
    await session.endBatch();
  } finally {
    await session.close();
  }
}

export function welcome(port: number, dataDirectory: string): string {
  return `
Shardloom is serving the database "shop" on 127.0.0.1:${port}. Connect with:

  psql postgresql://shardloom:shardloom@127.0.0.1:${port}/shop

t_user, t_order and t_order_item are each split by user_id into four tables on two
databases. t_product is copied to both. Each file in ${join(dataDirectory, 'files')} is a
table of the schema csv. Try:

${queriesToTry.map((query) => `  ${query}`).join('\n')}

The data is kept in ${dataDirectory}. Press Ctrl-C to stop.`;
}
