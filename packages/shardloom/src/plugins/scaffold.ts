import { statSync } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { checkPlugins } from '@shardloom/kernel';
import { shardingAlgorithms } from '@shardloom/sharding';
import { ConfigError, messageOf, spiVersion } from '@shardloom/spi';
import { standardPlugins } from '../standard.ts';
import { templates } from './templates.ts';

/** npm's rule for new names, narrowed to what is also a safe name for a folder. */
const packageName = /^(@[a-z0-9][a-z0-9._-]*\/)?[a-z0-9][a-z0-9._-]*$/;
const maxNameLength = 214;

/** Writes the package into a new or empty folder, and says what to do next. */
export async function scaffold(name: string): Promise<string> {
  if (!packageName.test(name) || name.length > maxNameLength || name === 'node_modules') {
    throw new ConfigError(
      `${JSON.stringify(name)} is no package name; use lower-case letters, digits and hyphens, ` +
        'as in shardloom-plugin-blocks or @acme/blocks',
    );
  }
  const folder = basename(name);
  const type = folder
    .replace(/^shardloom-plugin-(?=.)/, '')
    .replace(/[.-]/g, '_')
    .toUpperCase();
  requireUnclaimed(name, type);

  if (statSync(folder, { throwIfNoEntry: false })?.isFile())
    throw new ConfigError(`${folder} is a file, so nothing was written`);
  await mkdir(folder, { recursive: true });
  if ((await readdir(folder)).length > 0)
    throw new ConfigError(`${folder} is not empty, so nothing was written`);
  for (const [file, text] of Object.entries(templates(name, type)))
    await writeFile(join(folder, file), text, { flag: 'wx' });

  return `Wrote ${folder}, a plugin with the sharding algorithm ${type}. Next:

  cd ${folder}
  npm test
  npm pack

Install the tarball in the project that holds your configuration, and use "type: ${type}".`;
}

function requireUnclaimed(name: string, type: string): void {
  if (name === 'shardloom') throw new ConfigError('choose a name other than "shardloom"');
  const services = [{ kind: shardingAlgorithms.name, type, service: {} }];
  try {
    checkPlugins([...standardPlugins, { name, spi: spiVersion, services }]);
  } catch (error) {
    throw new ConfigError(`choose another name: ${messageOf(error)}`);
  }
}
