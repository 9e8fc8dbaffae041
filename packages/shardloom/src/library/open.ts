import { findPlugins } from '../discover.ts';
import { contain } from '../plugins/contain.ts';
import { standardPlugins, standardStages } from '../standard.ts';
import { embedWith, openOptions, type Database, type OpenOptions } from './embed.ts';
import { requireKnown } from './options.ts';

/** Runs Shardloom inside this process, with the plugins that `shardloom serve` would have. */
export async function open(options: OpenOptions): Promise<Database> {
  requireKnown('open', options, openOptions);
  return embedWith({ ...options, stages: standardStages }, async ({ directory, plugins }) => {
    const builtIn = standardPlugins.map(({ name }) => `@shardloom/${name}`);
    const found = await findPlugins(directory, plugins, builtIn);
    // One that is given may also be a standard or a discovered one.
    const known = [...standardPlugins, ...found.map(({ original }) => original)];
    const given = (options.plugins ?? []).filter((plugin) => !known.includes(plugin));
    return [...standardPlugins, ...found.map(({ plugin }) => plugin), ...given.map(contain)];
  });
}
