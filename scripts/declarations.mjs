import { rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import ts from 'typescript';
import { entriesOf, publicPackages, root } from './workspace.mjs';

const emitted = join(root, 'node_modules/.cache/declarations');
const packages = publicPackages();
const emittedFor = (path, source) => join(emitted, path, source.replace(/\.ts$/, '.d.ts'));

/** One compiler run serves all packages. It checks nothing, which is left to `npm run typecheck`. */
export function emitDeclarations() {
  rmSync(emitted, { recursive: true, force: true });
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const include = packages.map(({ path }) => `${path}/src`);
  const { fileNames, options } = ts.parseJsonConfigFileContent(
    { ...config, include },
    ts.sys,
    root,
  );
  const program = ts.createProgram(fileNames, {
    ...options,
    typeRoots: [join(root, 'node_modules/@types')],
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: root,
    outDir: emitted,
  });
  const { diagnostics } = program.emit();
  if (diagnostics.length > 0)
    throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
}

/** The declarations of one entry as a single text. With `inline`, it has the other packages' too. */
export async function declarationsOf(path, source, { inline = false } = {}) {
  const others = new Map(
    inline
      ? packages.map((each) => [each.manifest.name, emittedFor(each.path, 'src/index.ts')])
      : [],
  );
  const workspace = {
    name: 'workspace',
    resolveId(id, importer) {
      if (isAbsolute(id)) return id;
      if (id.startsWith('.')) return join(dirname(importer), id.replace(/\.ts$/, '.d.ts'));
      return others.get(id) ?? { id, external: true };
    },
  };
  const build = await rollup({
    input: emittedFor(path, source),
    plugins: [workspace, dts({ respectExternal: true })],
    // Types may refer to each other in circles.
    onwarn: (warning, warn) => warning.code === 'CIRCULAR_DEPENDENCY' || warn(warning),
  });
  const { output } = await build.generate({ format: 'es' });
  return output[0].code;
}

export async function writePackageDeclarations() {
  for (const { path, folder, manifest } of packages) {
    for (const { source, types } of entriesOf(manifest))
      writeFileSync(join(folder, types), await declarationsOf(path, source));
  }
}
