import { availableParallelism } from 'node:os';
import { defaultExclude, defineConfig } from 'vitest/config';

/** Suites that wait out crashes and timeouts, start many proxies, or run outside tools. They have `npm run test:slow`. */
const slow = [
  'adoption',
  'catalog',
  'check',
  'command-line',
  'control/*',
  'detours/splitting',
  'dump',
  'features/together',
  'mysql/{catalog,clients,ddl-journal}',
  'operations/*',
  'restore',
  'sources/mounted',
  'sysbench',
  'transactions/{deadlocks,faults,pools,tpc-b,types}',
].map((name) => `packages/e2e/test/${name}.test.ts`);

function filesFor(mode: string): { include: string[]; exclude?: string[] } {
  const all = ['{packages,plugins}/*/test/**/*.test.ts'];
  if (mode === 'slow') return { include: slow };
  return mode === 'quick'
    ? { include: all, exclude: [...defaultExclude, ...slow] }
    : { include: all };
}

export default defineConfig(({ mode }) => ({
  // Workspace packages resolve to their source, so a test never sees a stale build.
  ssr: { resolve: { conditions: ['shardloom-source', 'node'] } },
  test: {
    // The oracle's explanation is inside the value that an assertion prints.
    chaiConfig: { truncateThreshold: 2000 },
    ...filesFor(mode),
    // A worker keeps its modules from file to file, and with them the servers that suites share.
    isolate: false,
    // A file that loops over the servers it finds is empty where there are none.
    passWithNoTests: process.env.CI !== 'true',
    // More than there are cores, since a suite spends much of its time waiting for a server.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 60_000,
    hookTimeout: 180_000,
  },
}));
