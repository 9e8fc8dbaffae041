// npm runs this in its own clone when it installs from a git URL. Only the root's `dist` is kept.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { install } from './pnpm.mjs';
import { root } from './workspace.mjs';

install();
const { bundle } = await import('./bundle.mjs');
const { declarationsOf, emitDeclarations } = await import('./declarations.mjs');
await bundle();
emitDeclarations();
writeFileSync(
  join(root, 'dist/index.d.ts'),
  await declarationsOf('packages/shardloom', 'src/index.ts', { inline: true }),
);
