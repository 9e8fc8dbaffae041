import { spawnSync } from 'node:child_process';
import process from 'node:process';
import { manifestIn, root } from './workspace.mjs';

const { packageManager } = manifestIn(root);

/** Runs the project's pnpm with nothing but Node and npm on the machine, and exits if it fails. */
export function pnpm(...args) {
  const { status } = spawnSync('npx', ['--yes', '--prefer-offline', packageManager, ...args], {
    cwd: root,
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' },
    // Progress goes to stderr: stdout belongs to whatever runs after the build.
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
}

export function install() {
  // Without the last flag, a node_modules made from another store stops at a prompt.
  pnpm('install', '--frozen-lockfile', '--prod=false', '--config.confirmModulesPurge=false');
}
