import { closeSync, existsSync, fsyncSync, mkdirSync, openSync } from 'node:fs';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ConfigError, messageOf, type DatabaseDocument, type Mode } from '@shardloom/spi';
import { isSame } from '../change/reader.ts';
import { LocalStore } from './local-store.ts';
import { format, parseStored, type Contents } from './state.ts';

/** Only what differs from the files, so that a database which DistSQL has not touched follows its own. */
interface Changes extends Contents {
  readonly dropped?: readonly string[];
}

function registryFile(folder: string, { props }: Mode): string {
  return join(resolve(folder, props.path ?? '.'), 'shardloom-registry.json');
}

/** The store of a proxy that is in no cluster. */
export function openLocalStore(
  mode: Mode,
  folder: string,
  files: readonly DatabaseDocument[],
): LocalStore {
  const asInFiles = { databases: [...files], variables: {} };
  if (mode.type === 'Memory') return new LocalStore(asInFiles);
  const path = registryFile(folder, mode);
  const read = (): string | undefined =>
    existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  let text: string | undefined;
  try {
    // Left in place, it would win again at the first start without `overwrite`.
    if (mode.overwrite && existsSync(path)) renameSync(path, `${path}.overwritten`);
    text = read();
  } catch (error) {
    throw new ConfigError(`${path}: ${messageOf(error)}`);
  }

  function save(contents: Contents): void {
    if (read() !== text)
      throw new Error(`another process has changed ${path}; restart this one, or use Cluster mode`);
    const next = `${JSON.stringify({ format, ...changesIn(contents, files) }, undefined, 2)}\n`;
    replace(path, next);
    text = next;
  }
  const changes = text === undefined ? undefined : parseStored(text, path);
  return new LocalStore(changes ? withChanges(files, changes) : asInFiles, save);
}

function changesIn(
  { databases, variables }: Contents,
  files: readonly DatabaseDocument[],
): Changes {
  return {
    databases: databases.filter((each) => !files.some((file) => isSame(file, each))),
    dropped: files.map(({ name }) => name).filter((name) => !named(databases, name)),
    variables,
  };
}

function withChanges(files: readonly DatabaseDocument[], changes: Changes): Contents {
  const { databases, dropped = [], variables } = changes;
  const kept = files.filter(({ name }) => !dropped.includes(name));
  return {
    databases: [
      ...kept.map((file) => named(databases, file.name) ?? file),
      ...databases.filter(({ name }) => !named(kept, name)),
    ],
    variables,
  };
}

function named(all: readonly DatabaseDocument[], name: string): DatabaseDocument | undefined {
  return all.find((each) => each.name === name);
}

/** After a crash there is the old file or the new. It holds passwords, so only its owner may read it. */
function replace(path: string, text: string): void {
  const draft = `${path}.${process.pid}.new`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  renameSync(draft, path);
  // Windows cannot open a folder.
  if (process.platform === 'win32') return;
  const folder = openSync(dirname(path), 'r');
  fsyncSync(folder);
  closeSync(folder);
}
