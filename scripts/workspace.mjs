import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..');

export function manifestIn(folder) {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

/** Each has its `path` from the root, its `folder` in full and its `manifest`. */
export function publicPackages() {
  return ['packages', 'plugins']
    .flatMap((group) => readdirSync(join(root, group)).map((name) => `${group}/${name}`))
    .filter((path) => existsSync(join(root, path, 'package.json')))
    .map((path) => ({ path, folder: join(root, path), manifest: manifestIn(join(root, path)) }))
    .filter(({ manifest }) => !manifest.private);
}

/** What a package can be imported as, each with the paths of its `source` and its `types`. */
export function entriesOf({ name, exports }) {
  return Object.entries(exports)
    .filter(([, target]) => typeof target !== 'string')
    .map(([subpath, target]) => ({
      specifier: name + subpath.slice(1),
      source: target['shardloom-source'],
      types: target.types,
    }));
}
