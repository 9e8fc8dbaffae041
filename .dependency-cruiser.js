const workspace = '^(packages|plugins)/';
const contracts = '^packages/(spi|ast)/';

/** Source in the folders `from` may import its own package and `allowed`, and no other package. */
const only = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: `^(${from})/src/` },
  to: { path: workspace, pathNot: ['^$1/', ...allowed] },
});

export default {
  forbidden: [
    only('ast-stands-alone', 'packages/ast', []),
    only('stages-meet-in-spi', 'packages/(?!shardloom/|e2e/|bench/)[^/]+', [contracts]),
    only('plugins-use-only-spi', 'plugins/(?!pglite/)[^/]+', [contracts]),
    only('pglite-builds-on-postgresql', 'plugins/pglite', [contracts, '^plugins/postgresql/']),
    { name: 'resolvable', severity: 'error', from: {}, to: { couldNotResolve: true } },
    {
      name: 'no-runtime-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^(packages|plugins)/[^/]+/(dist|test|clients)/' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['shardloom-source', 'import', 'node', 'default'],
    },
  },
};
