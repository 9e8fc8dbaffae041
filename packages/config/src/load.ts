import { readdir, readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { ConfigError, messageOf } from '@shardloom/spi';
import { isConfigFile, parseConfig, type Configuration } from './configuration.ts';
import { parseDatabase, type Described } from './document.ts';
import { maxFileBytes, tooLarge } from './yaml.ts';

const causes: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist',
  ENOTDIR: 'is not a folder; give the folder that holds global.yaml',
  EISDIR: 'is a folder, not a file',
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

/** Reads one `database-*.yaml`, whose path starts at `folder`. */
export async function loadDatabase(folder: string, path: string): Promise<Described> {
  return parseDatabase(path, await readText(folder, path).catch(blame(path)), folder);
}

async function readText(folder: string, name: string): Promise<string> {
  const path = join(folder, name);
  if ((await stat(path)).size > maxFileBytes) throw tooLarge(name);
  // UTF-8, or the UTF-16 that a byte-order mark announces.
  return legacyHookDecode(await readFile(path));
}

function blame(name: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    if (error instanceof ConfigError) throw error;
    throw new ConfigError(`${name}: ${causes[error.code ?? ''] ?? messageOf(error)}`);
  };
}
