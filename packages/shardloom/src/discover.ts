import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from '@shardloom/spi';
import { ConfigError, messageOf } from '@shardloom/spi';

interface Manifest {
  readonly dependencies?: Record<string, string>;
  readonly shardloom?: { readonly plugin?: string };
}

/**
 * Loads the plugins that the nearest package.json depends on, and those listed by name or path.
 * Packages in `builtIn` are passed over, since the build has them already.
 */
export async function discoverPlugins(
  directory: string,
  listed: readonly string[],
  builtIn: readonly string[],
): Promise<Plugin[]> {
  const project = nearestProject(resolve(directory)) ?? nearestProject(process.cwd());
  const dependencies = project ? Object.keys(readManifest(project).dependencies ?? {}) : [];
  const entries = new Map<string, string>();

  for (const name of new Set([...dependencies, ...listed])) {
    if (builtIn.includes(name)) continue;
    const isPath = name.startsWith('.') || isAbsolute(name);
    const entry = isPath
      ? entryAt(resolve(directory, name))
      : entryOfPackage(name, project ?? resolve(directory));
    if (entry !== undefined) entries.set(entry, name);
    else if (listed.includes(name)) {
      throw new ConfigError(
        `plugin "${name}" is neither a file nor a package with a "shardloom.plugin" field`,
      );
    }
  }
  return Promise.all([...entries].map(([entry, name]) => load(entry, name)));
}

function nearestProject(directory: string): string | undefined {
  if (existsSync(join(directory, 'package.json'))) return directory;
  return dirname(directory) === directory ? undefined : nearestProject(dirname(directory));
}

function readManifest(directory: string): Manifest {
  const file = join(directory, 'package.json');
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Manifest;
  } catch (error) {
    throw new ConfigError(`${file}: ${messageOf(error)}`);
  }
}

/** A package's `exports` may hide its package.json from `resolve`, so its folder is looked for. */
function entryOfPackage(name: string, from: string): string | undefined {
  const folders = createRequire(join(from, 'package.json')).resolve.paths(name) ?? [];
  const found = folders
    .map((folder) => join(folder, name))
    .find((path) => existsSync(join(path, 'package.json')));
  return found && entryAt(found);
}

function entryAt(path: string): string | undefined {
  if (!existsSync(join(path, 'package.json'))) return existsSync(path) ? path : undefined;
  const entry = readManifest(path).shardloom?.plugin;
  return entry && join(path, entry);
}

async function load(entry: string, name: string): Promise<Plugin> {
  let plugin: Partial<Plugin> | undefined;
  try {
    ({ default: plugin } = (await import(pathToFileURL(entry).href)) as {
      default?: Partial<Plugin>;
    });
  } catch (error) {
    throw new ConfigError(`plugin "${name}" failed to load: ${messageOf(error)}`);
  }
  if (typeof plugin?.name === 'string' && typeof plugin.spi === 'number') return plugin as Plugin;
  throw new ConfigError(`plugin "${name}" must export the result of definePlugin as its default`);
}
