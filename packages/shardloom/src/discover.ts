import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from '@shardloom/spi';
import { ConfigError, messageOf } from '@shardloom/spi';
import { contain } from './plugins/contain.ts';

interface Manifest {
  readonly dependencies?: Record<string, string>;
  readonly optionalDependencies?: Record<string, string>;
  readonly shardloom?: { readonly plugin?: unknown };
}

export interface Found {
  readonly plugin: Plugin;
  /** As it is exported, before its hooks are contained. */
  readonly original: Plugin;
  /** The package name or path by which it was asked for. */
  readonly request: string;
  /** The package.json that depends on it. Unset for one that `plugins:` lists. */
  readonly dependent: string | undefined;
  readonly entry: string;
}

/** A dependency that is not installed cannot say what it is, but a name like this does. */
const pluginName = /(^|\/)shardloom-plugin-/;

/**
 * Loads the plugins that the nearest package.json depends on, and then those listed by name or path.
 * Packages in `builtIn` are passed over, since the build has them already.
 */
export async function findPlugins(
  directory: string,
  listed: readonly string[],
  builtIn: readonly string[],
): Promise<Found[]> {
  const project = nearestProject(resolve(directory)) ?? nearestProject(process.cwd());
  const { dependencies = {}, optionalDependencies = {} } = project ? readManifest(project) : {};
  const depended = Object.keys({ ...dependencies, ...optionalDependencies });
  const found: Found[] = [];

  for (const request of new Set([...depended, ...listed])) {
    if (builtIn.includes(request)) continue;
    const isListed = listed.includes(request);
    const path =
      request.startsWith('.') || isAbsolute(request)
        ? resolve(directory, request)
        : folderOfPackage(request, project ?? resolve(directory));
    if (path === undefined || !existsSync(path)) {
      if (!isListed && !(request in dependencies && pluginName.test(request))) continue;
      const cause = path === undefined ? 'it is not installed' : `there is no ${path}`;
      throw new ConfigError(`plugin "${request}" is missing: ${cause}`);
    }
    const entry = entryAt(path, request);
    if (entry === undefined && isListed)
      throw new ConfigError(`plugin "${request}" has no "shardloom.plugin" in its package.json`);
    if (entry === undefined || found.some((other) => other.entry === entry)) continue;
    const dependent = project && !isListed ? join(project, 'package.json') : undefined;
    const original = await load(entry, request);
    found.push({ plugin: contain(original), original, request, dependent, entry });
  }
  return found;
}

export async function discoverPlugins(...where: Parameters<typeof findPlugins>): Promise<Plugin[]> {
  return (await findPlugins(...where)).map(({ plugin }) => plugin);
}

function nearestProject(directory: string): string | undefined {
  if (existsSync(join(directory, 'package.json'))) return directory;
  return dirname(directory) === directory ? undefined : nearestProject(dirname(directory));
}

function readManifest(directory: string): Manifest {
  const file = join(directory, 'package.json');
  try {
    // npm allows a byte-order mark.
    return Object(JSON.parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, ''))) as Manifest;
  } catch (error) {
    throw new ConfigError(`${file}: ${messageOf(error)}`);
  }
}

/** A package's `exports` may hide its package.json from `resolve`, so its folder is looked for. */
function folderOfPackage(name: string, from: string): string | undefined {
  const folders = createRequire(join(from, 'package.json')).resolve.paths(name) ?? [];
  return folders
    .map((folder) => join(folder, name))
    .find((path) => existsSync(join(path, 'package.json')));
}

function entryAt(path: string, request: string): string | undefined {
  if (!existsSync(join(path, 'package.json'))) return realpathSync(path);
  const entry = readManifest(path).shardloom?.plugin;
  if (entry === undefined) return undefined;
  if (typeof entry === 'string' && existsSync(join(path, entry)))
    return realpathSync(join(path, entry));
  throw new ConfigError(
    `plugin "${request}" is missing its entry: ${path} has no file ${JSON.stringify(entry)}`,
  );
}

async function load(entry: string, request: string): Promise<Plugin> {
  let plugin: Partial<Plugin> | null | undefined;
  try {
    const loaded = (await finished(import(pathToFileURL(entry).href))) as {
      default?: (Partial<Plugin> & { __esModule?: true; default?: Partial<Plugin> }) | null;
    };
    // This is how a compiler to CommonJS writes a default export.
    plugin = loaded.default?.__esModule ? loaded.default.default : loaded.default;
  } catch (error) {
    throw new ConfigError(`plugin "${request}" failed to load: ${messageOf(error)}`);
  }
  if (typeof plugin?.name === 'string') return plugin as Plugin;
  throw new ConfigError(
    `plugin "${request}" must export the result of definePlugin as its default`,
  );
}

/** With a top-level `await` that nothing will settle, Node would exit without a word. */
function finished(loading: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const stuck = (): void => reject(new Error('it waits for something that never comes'));
    process.once('beforeExit', stuck);
    loading.finally(() => process.off('beforeExit', stuck)).then(resolve, reject);
  });
}
