import { ConfigError, SqlError } from '@shardloom/spi';
import { Command, Option } from 'commander';
import { printers, type Format } from './formats.ts';
import { filesConfiguration, query } from './query.ts';
import type { Load } from '../start.ts';

interface Flags {
  readonly files?: string;
  readonly config?: string;
  readonly database?: string;
  readonly format: Format;
}

const exitCodes = { statement: 1, usage: 2, interrupted: 130 };

const fileOptions = [
  ['--separator <character>', 'what is between cells'],
  ['--encoding <name>', 'such as windows-1252 or utf-16le (default: utf-8)'],
  ['--header-line <number>', 'where the header is'],
  ['--date-order <order>', 'dmy or mdy'],
  ['--decimal-mark <mark>', 'a point or a comma'],
  ['--null <word>', 'what stands for NULL'],
  ['--totals <choice>', 'keep or skip a row of totals'],
  ['--units <choice>', 'keep or skip a row of units under the header'],
  ['--infer-types <boolean>', 'false leaves columns with no type as text'],
  ['--flavor <name>', 'scannable, filterable or translatable'],
].map(([flags = '', description]) => new Option(flags, description).conflicts('config'));

export function queryCommand(load: Load): Command {
  const command = new Command('query')
    .description('run SQL on a folder of files, or on a configuration')
    .argument('<sql>')
    .addOption(
      new Option('--files <dir>', 'the folder whose files are the tables').conflicts('config'),
    )
    .option('--config <dir>', 'the folder with global.yaml and database-*.yaml')
    .option('--database <name>', 'which logical database, if there are several')
    .addOption(new Option('--format <name>').choices(Object.keys(printers)).default('table'))
    .exitOverride(({ exitCode }) => process.exit(exitCode && exitCodes.usage));
  for (const option of fileOptions) command.addOption(option);

  async function configured({ files, config }: Flags): ReturnType<Load> {
    if (config !== undefined) return load(config);
    const given = fileOptions.flatMap((option) => {
      const value: unknown = command.getOptionValue(option.attributeName());
      return typeof value === 'string' ? [[option.name(), value] as const] : [];
    });
    return {
      configuration: filesConfiguration(
        files ?? command.error('error: give --files or --config'),
        Object.fromEntries(given),
      ),
      plugins: [],
    };
  }

  return command.action(async (sql: string, flags: Flags) => {
    const interruption = new AbortController();
    process.once('SIGINT', () => interruption.abort());
    // Whoever reads the output has seen enough, as `head` does.
    process.stdout.on('error', () => process.exit());
    try {
      const { database, format } = flags;
      await query({
        ...(await configured(flags)),
        database,
        sql,
        format,
        output: process.stdout,
        signal: interruption.signal,
      });
    } catch (error) {
      if (!(error instanceof SqlError || error instanceof ConfigError)) throw error;
      const hint = error instanceof SqlError ? error.diagnostic.hint : undefined;
      if (!interruption.signal.aborted)
        console.error(`shardloom: ${error.message}${hint ? `\n${hint}` : ''}`);
      process.exitCode = interruption.signal.aborted
        ? exitCodes.interrupted
        : error instanceof SqlError
          ? exitCodes.statement
          : exitCodes.usage;
    }
  });
}
