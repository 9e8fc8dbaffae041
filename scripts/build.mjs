import { pnpm } from './pnpm.mjs';

// Without the last flag, a node_modules made from another store stops at a prompt.
pnpm('install', '--frozen-lockfile', '--prod=false', '--config.confirmModulesPurge=false');
pnpm('exec', 'turbo', 'run', 'build', '--output-logs=errors-only');
