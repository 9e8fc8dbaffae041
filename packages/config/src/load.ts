import { readdir, readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ConfigError, messageOf } from '@shardloom/spi';
import { isConfigFile, parseConfig, type Configuration } from './configuration.ts';
import { maxFileBytes, tooLarge } from './yaml.ts';

const causes: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'is not a folder; give the folder that holds global.yaml',
  EISDIR: 'is a folder, not a file',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'is not UTF-8 text; save it as UTF-8',
};

/** Reads `global.yaml` and the `database-*.yaml` files of a folder. */
export async function loadConfig(directory: string): Promise<Configuration> {
  const folder = resolve(directory);
  const files: Record<string, string> = {};
  for (const name of await readdir(folder).catch(blame(folder))) {
    // Other files are listed but not read, so that a near miss such as `.yml` can be pointed out.
    files[name] = isConfigFile(name) ? await readText(folder, name).catch(blame(name)) : '';
  }
  return parseConfig(files, folder);
}

async function readText(folder: string, name: string): Promise<string> {
  const path = join(folder, name);
  if ((await stat(path)).size > maxFileBytes) throw tooLarge(name);
  return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
}

function blame(name: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    if (error instanceof ConfigError) throw error;
    throw new ConfigError(`${name}: ${causes[error.code ?? ''] ?? messageOf(error)}`);
  };
}
