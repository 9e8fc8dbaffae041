// Writes each public entry's declarations to `api/`. With `--check`, fails if that would change any.
import console from 'node:console';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import { parseArgs } from 'node:util';
import ts from 'typescript';
import { declarationsOf, emitDeclarations } from './declarations.mjs';
import { entriesOf, publicPackages, root } from './workspace.mjs';

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
const folder = join(root, 'api');
const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });

/** Exports come first, one to a line. All is sorted and bare, so moving code changes nothing. */
function reportOf(specifier, declarations) {
  const file = ts.createSourceFile('report.d.ts', declarations, ts.ScriptTarget.Latest);
  const print = (node) => printer.printNode(ts.EmitHint.Unspecified, node, file);
  const exported = file.statements.filter(ts.isExportDeclaration).flatMap((statement) => {
    const from = statement.moduleSpecifier ? ` from ${print(statement.moduleSpecifier)}` : '';
    const names = statement.exportClause?.elements?.map(print);
    return names?.map((name) => `export ${name}${from}`) ?? print(statement);
  });
  const declared = file.statements
    .filter((statement) => !ts.isExportDeclaration(statement) && !ts.isImportDeclaration(statement))
    .map(print);
  const heading = `// ${specifier}, as written by \`npm run api\``;
  return `${[heading, exported.sort().join('\n'), ...declared.sort()].join('\n\n')}\n`;
}

emitDeclarations();
const reports = new Map();
for (const { path, manifest } of publicPackages()) {
  for (const { specifier, source } of entriesOf(manifest)) {
    const name = `${specifier.replace('@shardloom/', '').replaceAll('/', '.')}.txt`;
    reports.set(name, reportOf(specifier, await declarationsOf(path, source)));
  }
}

mkdirSync(folder, { recursive: true });
const stored = new Map(
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
);
const changed = [...new Set([...reports.keys(), ...stored.keys()])].filter(
  (name) => reports.get(name) !== stored.get(name),
);
for (const name of changed) {
  console.log(`api/${name} ${check ? 'is out of date' : 'has changed'}`);
  if (check) continue;
  if (reports.has(name)) writeFileSync(join(folder, name), reports.get(name));
  else rmSync(join(folder, name));
}
if (check && changed.length > 0) {
  console.error('The public surface has changed. Run `npm run api`, and review the difference.');
  process.exitCode = 1;
}
