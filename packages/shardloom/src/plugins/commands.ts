import { loadConfig } from '@shardloom/config';
import { checkPlugins } from '@shardloom/kernel';
import { Command } from 'commander';
import { findPlugins } from '../discover.ts';
import { standardPlugins } from '../standard.ts';
import { listPlugins } from './list.ts';
import { scaffold } from './scaffold.ts';

export function pluginsCommand(): Command {
  return new Command('plugins')
    .description('list the plugins that are found, where they come from, and their order')
    .option('--config <dir>', 'look from this configuration, and load those that it lists too')
    .action(async ({ config }: { config?: string }) => {
      const listed = config === undefined ? [] : (await loadConfig(config)).plugins;
      const builtIn = standardPlugins.map(({ name }) => `@shardloom/${name}`);
      const found = await findPlugins(config ?? '.', listed, builtIn);
      // The list comes first, since it shows where two that clash are from.
      console.log(listPlugins(standardPlugins, found));
      checkPlugins([...standardPlugins, ...found.map(({ plugin }) => plugin)]);
    });
}

export function createPluginCommand(): Command {
  return new Command('create-plugin')
    .description('write a plugin package, with a sharding algorithm and its test')
    .argument('<name>', 'the name of the package, and of the new folder')
    .action(async (name: string) => console.log(await scaffold(name)));
}
