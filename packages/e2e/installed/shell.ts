import { execFile } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

/** A user's shell has none of what npm and vitest tell their children, which points into the checkout. */
const environment = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(NODE_PATH|INIT_CWD|npm_config_local_prefix|npm_package_|VITEST)/.test(name),
  ),
);

/** Gives standard output, or rejects with both outputs. */
export async function run(cwd, [program, ...args], env = {}) {
  const options = { cwd, env: { ...environment, ...env }, maxBuffer: 2 ** 26, timeout: 600_000 };
  const running = promisify(execFile)(program, args, options);
  running.child.stdin.end();
  const { stdout } = await running.catch((error) => {
    throw new Error(error.message + error.stdout);
  });
  return stdout;
}

export const npmInstall = (cwd, ...specs) =>
  run(cwd, ['npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...specs]);

export async function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
}
