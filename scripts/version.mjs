import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pnpm } from './pnpm.mjs';
import { manifestIn, root } from './workspace.mjs';

pnpm('exec', 'changeset', 'version');

// Changesets does not see the root, which is what an install from git gets.
const { version } = manifestIn(join(root, 'packages/shardloom'));
const manifest = { ...manifestIn(root), version };
writeFileSync(join(root, 'package.json'), `${JSON.stringify(manifest, undefined, 2)}\n`);
