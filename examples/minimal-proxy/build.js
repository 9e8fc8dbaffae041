import { build } from 'esbuild';

await build({
  entryPoints: ['proxy.js'],
  outfile: 'dist/proxy.mjs',
  bundle: true,
  format: 'esm',
  platform: 'node',
  // Shardloom's CommonJS libraries expect a `require`.
  banner: {
    js: "import * as nodeModule from 'node:module'; const require = nodeModule.createRequire(import.meta.url);",
  },
});
