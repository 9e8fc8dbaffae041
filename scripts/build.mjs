import { install, pnpm } from './pnpm.mjs';

install();
pnpm('exec', 'turbo', 'run', 'build', '--output-logs=errors-only');
// It needs what has just been installed.
const { bundle } = await import('./bundle.mjs');
await bundle();
