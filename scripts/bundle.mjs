import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { manifestIn, root } from './workspace.mjs';

/**
 * The standard build with its libraries, in the root's `dist`. A clone and an install from git run
 * this, since neither can get the packages from a registry.
 */
export async function bundle() {
  const outdir = join(root, 'dist');
  rmSync(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: {
      bin: 'packages/shardloom/src/bin.ts',
      index: 'packages/shardloom/src/index.ts',
      worker: 'plugins/pglite/src/worker.ts',
    },
    outdir,
    bundle: true,
    // What is behind an `import()` gets a file of its own, and costs nothing until it is used.
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    conditions: ['shardloom-source'],
    // These have native code or read files of their own.
    external: Object.keys(manifestIn(root).dependencies),
    sourcemap: true,
    sourcesContent: false,
    // CommonJS libraries call `require` for Node's own modules.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    logLevel: 'warning',
  });
}
