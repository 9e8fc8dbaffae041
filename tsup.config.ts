import { defineConfig, type Options } from 'tsup';

/** tsup looks upward for its configuration, so this serves every package without one of its own. */
export const base: Options = {
  entry: ['src/index.ts'],
  format: 'esm',
  target: 'node20',
  sourcemap: true,
  clean: true,
};

export default defineConfig(base);
