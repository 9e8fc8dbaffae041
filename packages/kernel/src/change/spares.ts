import type { DataSourceConfig, Services } from '@shardloom/spi';
import { messageOf, noSettings, SqlError } from '@shardloom/spi';
import { keyOf } from '../backing.ts';
import { backEndOf } from '../database.ts';
import type { Generation } from '../generation.ts';

/** Nothing else would find out that a new spare data source has the wrong address or password. */
export async function reachSpares(
  before: Generation,
  after: Generation,
  services: Services,
): Promise<void> {
  for (const [name, { spares }] of after) {
    const known = before.get(name)?.given.dataSources.map(keyOf) ?? [];
    for (const spare of spares) if (!known.includes(keyOf(spare))) await reach(spare, services);
  }
}

async function reach(source: DataSourceConfig, services: Services): Promise<void> {
  const driver = backEndOf(source, services).open(source);
  try {
    (await driver.connect(noSettings)).close();
  } catch (error) {
    const message = `cannot reach data source "${source.name}" at ${driver.address}: ${messageOf(error)}`;
    throw new SqlError({ code: '55000', message });
  } finally {
    await driver.close();
  }
}
