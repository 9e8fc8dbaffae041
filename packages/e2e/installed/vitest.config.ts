import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['shardloom-source', 'node'] } },
  test: {
    root: import.meta.dirname,
    globalSetup: 'install.ts',
    isolate: false,
    maxWorkers: availableParallelism() + 1,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
