import { realpath, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type {
  DatabaseDocument,
  Diagnostic,
  GlobalFacts,
  LiveKernel,
  Operations,
  Session,
} from '@shardloom/spi';
import { messageOf, Refusal, SqlError, unacceptable } from '@shardloom/spi';
import type { Follower } from '../change/follower.ts';
import { leadChange } from '../change/lead.ts';
import type { Files } from '../change/reader.ts';
import type { Gate } from '../clients/gate.ts';
import type { Link } from '../link.ts';
import { listNodes, listProcesses, removeNode } from '../peers/nodes.ts';
import type { Contents } from '../registry/state.ts';
import { variable, withoutSecrets } from './secrets.ts';

export interface System {
  readonly kernel: LiveKernel;
  readonly link: Link;
  readonly follower: Follower;
  readonly gate: Gate;
  readonly files: Files;
  readonly global: GlobalFacts;
  /** It has not opened every database, so it cannot judge a change. */
  readonly isPartial: boolean;
}

export interface Caller {
  readonly session: Session;
  readonly notify: (notice: Diagnostic) => void;
  readonly isCancelled: () => boolean;
  readonly beforeChange: () => Promise<void>;
}

export function operationsFor(system: System, caller: Caller): Operations {
  const { kernel, link, follower, files } = system;
  const documentOf = (name: string): DatabaseDocument => documentIn(follower.state.databases, name);
  const warn = (message: string): void =>
    caller.notify({ severity: 'WARNING', code: '01000', message });

  async function change(edit: (contents: Contents) => void | Promise<void>): Promise<void> {
    if (system.isPartial)
      throw new Refusal('a change of the configuration from here', 'Use a client of the proxy.');
    await caller.beforeChange();
    await leadChange(link, follower, edit, caller.isCancelled);
  }

  return {
    global: system.global,
    database() {
      const { database } = caller.session;
      if (database) return database;
      throw new SqlError({ code: '3D000', message: 'No database selected' });
    },
    databases: () => follower.state.databases.map(({ name }) => name),
    facts: (name) => kernel.factsOf(documentOf(name).name),
    change: (edit) => change(({ databases }) => edit(databases)),
    exportText: (name) => files.yamlOf(withoutSecrets(documentOf(name), variable)),
    async exportFile(name, path) {
      const text = files.yamlOf(documentOf(name));
      const file = join(await within(files.folder, dirname(path)), basename(path));
      await writeFile(file, text, { flag: 'wx', mode: 0o600 }).catch(blame);
      return file;
    },
    async importFile(path) {
      const file = await within(files.folder, path);
      return files.load(relative(await realpath(files.folder), file));
    },
    variables: () => files.variablesOf(follower.read.props),
    setVariable: (name, value) =>
      change((contents) => {
        contents.variables = { ...contents.variables, [name]: value };
      }),
    async refresh(database) {
      await kernel.refresh(documentOf(database).name);
      const others = (await link.mirror.sync()).members.filter(
        ({ id }) => id !== link.membership.id,
      );
      await link.calls.confirm(others, { kind: 'refresh', database });
    },
    nodes: () => listNodes(link, warn),
    removeNode: (id) => removeNode(link, id),
    processes: () => listProcesses(link, system.gate, warn),
    inDoubt: () => kernel.inDoubt(),
  };
}

export function documentIn(documents: readonly DatabaseDocument[], name: string): DatabaseDocument {
  const found = documents.find((document) => document.name === name);
  if (found) return found;
  throw new SqlError({ code: '3D000', message: `database "${name}" does not exist`, schema: name });
}

/** The real path of something in the folder. */
async function within(folder: string, path: string): Promise<string> {
  const isOutside = (way: string): boolean => way.split(sep)[0] === '..' || isAbsolute(way);
  const wanted = resolve(folder, path);
  const real = isOutside(relative(folder, wanted))
    ? undefined
    : await realpath(wanted).catch(blame);
  if (real !== undefined && !isOutside(relative(await realpath(folder), real))) return real;
  throw unacceptable("the file must be inside the configuration's folder");
}

function blame(error: unknown): never {
  throw new SqlError({ code: '58030', message: messageOf(error) });
}
