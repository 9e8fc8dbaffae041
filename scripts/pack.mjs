import { resolve } from 'node:path';
import process from 'node:process';
import './build.mjs';
import { pnpm } from './pnpm.mjs';
import { publicPackages } from './workspace.mjs';

const destination = resolve(process.env.INIT_CWD ?? '.', process.argv[2] ?? '.');

// Only a tarball needs declarations, so the build leaves them out.
const { emitDeclarations, writePackageDeclarations } = await import('./declarations.mjs');
emitDeclarations();
await writePackageDeclarations();

// By path, since the root has the name of one of them.
const filters = publicPackages().map(({ path }) => `--filter=./${path}`);
pnpm(...filters, 'pack', '--pack-destination', destination);
