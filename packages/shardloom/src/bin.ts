#!/usr/bin/env node
import { loadConfig, type Configuration } from '@shardloom/config';
import { ConfigError, SqlError, type Plugin } from '@shardloom/spi';
import { Command, Option } from 'commander';
import { pino } from 'pino';
import manifest from '../package.json' with { type: 'json' };
import { check } from './check/check.ts';
import { startDemo, welcome } from './demo/demo.ts';
import { discoverPlugins } from './discover.ts';
import { init, starterPorts, type StarterDialect } from './init.ts';
import { createPluginCommand, pluginsCommand } from './plugins/commands.ts';
import { queryCommand } from './query/command.ts';
import { defaultPort, parsePort, runUntilSignal } from './run.ts';
import { serveCommand } from './serve-command.ts';
import { standardPlugins } from './standard.ts';

const logger = pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime });

async function load(folder: string): Promise<{ configuration: Configuration; plugins: Plugin[] }> {
  const configuration = await loadConfig(folder);
  const builtIn = standardPlugins.map(({ name }) => `@shardloom/${name}`);
  return { configuration, plugins: await discoverPlugins(folder, configuration.plugins, builtIn) };
}

const configFlag = ['--config <dir>', 'the folder with global.yaml and database-*.yaml'] as const;
const program = new Command('shardloom')
  .description('Makes many SQL databases look like one.')
  .version(manifest.version);

program.addCommand(serveCommand(load, logger));

program
  .command('check')
  .description('check the configuration, the data sources and their tables, and change nothing')
  .requiredOption(...configFlag)
  .option('--placement', 'also scan every shard for rows that belong on another', false)
  .action(async ({ config, placement }: { config: string; placement: boolean }) => {
    const faults = await check({ ...(await load(config)), placement, print: console.log });
    if (faults > 0) process.exitCode = 1;
  });

program.addCommand(queryCommand(load));
program.addCommand(pluginsCommand());
program.addCommand(createPluginCommand());

program
  .command('init')
  .description('write a commented configuration to start from')
  .argument('[dir]', 'where to write it (default: the current folder)')
  .option('--config <dir>', 'the same as [dir]')
  .addOption(
    new Option('--dialect <name>', 'the kind of data sources')
      .choices(Object.keys(starterPorts))
      .default('postgresql'),
  )
  .action(async (dir: string | undefined, flags: { config?: string; dialect: StarterDialect }) => {
    if (dir !== undefined && flags.config !== undefined)
      program.error('error: give the folder once');
    console.log(await init(dir ?? flags.config ?? '.', flags.dialect));
  });

program
  .command('demo')
  .description('serve a small sharded shop from two embedded databases')
  .option('--port <port>', 'the port to listen on', parsePort, defaultPort)
  .option('--data <dir>', 'where the databases are kept', '.shardloom/demo')
  .action((flags: { port: number; data: string }) =>
    runUntilSignal(async () => {
      console.error('Opening the demo databases. The first time takes a few seconds.');
      const server = await startDemo(flags.data, flags.port, logger);
      console.log(welcome(server.address.port, flags.data));
      return server;
    }),
  );

try {
  await program.parseAsync();
} catch (error) {
  // Anything else is a fault in Shardloom or a plugin, and its stack is worth having.
  const expected =
    error instanceof ConfigError ||
    error instanceof SqlError ||
    (error instanceof Error && 'syscall' in error);
  console.error('shardloom:', expected ? error.message : error);
  process.exitCode = 1;
}
