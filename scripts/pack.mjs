import { resolve } from 'node:path';
import process from 'node:process';
import './build.mjs';
import { pnpm } from './pnpm.mjs';

const destination = resolve(process.env.INIT_CWD ?? '.', process.argv[2] ?? '.');
const privatePackages = ['shardloom-workspace', '@shardloom/e2e', '@shardloom/bench'];
const published = privatePackages.map((name) => `--filter=!${name}`);

// Declarations take longer than all the rest of the build, and only a tarball needs them.
pnpm(...published, 'exec', 'tsup', '--dts');
pnpm(...published, 'pack', '--pack-destination', destination);
