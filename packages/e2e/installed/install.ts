import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { manifestIn, root } from '../../../scripts/workspace.mjs';
import { npmInstall, run } from './shell.ts';

/** Installs Shardloom both ways, each in an empty folder outside the checkout. */
export default async function setup({ provide }) {
  const scratch = await mkdtemp(join(tmpdir(), 'shardloom-installed-'));
  const remove = () => rm(scratch, { recursive: true });
  const folders = { scratch };
  for (const name of ['packed', 'tarballs', 'git'])
    await mkdir((folders[name] = join(scratch, name)));

  const outcomes = await Promise.allSettled([fromTarballs(folders), fromGit(folders)]);
  const failure = outcomes.find(({ status }) => status === 'rejected');
  if (failure) {
    await remove();
    throw failure.reason;
  }
  provide('folders', folders);
  return remove;
}

async function fromTarballs({ packed, tarballs }) {
  await run(root, ['npm', 'run', 'pack', '--', packed]);
  const files = (await readdir(packed)).map((name) => join(packed, name));
  // These two are for the tests of the examples and the types.
  const { devDependencies } = manifestIn(root);
  const tools = ['esbuild', '@types/node'].map((name) => `${name}@${devDependencies[name]}`);
  await npmInstall(tarballs, '--prefix', '.', ...files, ...tools);
}

/** From a repository of its own, so that changes count before they are committed. */
async function fromGit({ scratch, git: project }) {
  const repository = join(scratch, 'shardloom.git');
  const git = (...args) => run(root, ['git', '--git-dir', repository, ...args]);
  const author = ['-c', 'user.name=Shardloom', '-c', 'user.email='];
  await git('init', '--bare');
  await git('--work-tree', root, 'add', '--all');
  await git('--work-tree', root, ...author, 'commit', '--message', 'The working tree');
  await npmInstall(project, '--prefix', '.', `git+${pathToFileURL(repository)}`);
}
