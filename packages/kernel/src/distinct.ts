import type { ExecutorOptions, SourceCatalogs } from '@shardloom/spi';

/** Two names for one place would have each row read twice, and writers waiting for themselves. */
export function requireDistinct(
  sources: ExecutorOptions['sources'],
  catalogs: SourceCatalogs,
): void {
  const names = new Map<string, string>();
  for (const { config, driver } of sources.filter(({ driver }) => !driver.singleSession)) {
    const address = driver.address.replace(/^localhost:/i, '127.0.0.1:');
    const place = `${address} ${catalogs.get(config.name)?.defaultSchema ?? ''}`;
    const twin = names.get(place);
    if (twin !== undefined) throw config.mistake(['url'], `it is the same database as "${twin}"`);
    names.set(place, config.name);
  }
}
