import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';

// Writes a Prisma Client for each dialect into `dist`.
const here = import.meta.dirname;
const models = readFileSync(join(here, 'models.prisma'), 'utf8');

for (const provider of ['postgresql', 'mysql']) {
  const cwd = join(here, 'dist', provider);
  const head = `
    generator client {
      provider = "prisma-client-js"
      engineType = "client"
      previewFeatures = ["relationJoins"]
      output = "client"
    }
    datasource db {
      provider = "${provider}"
      url = env("UNUSED")
    }\n`;
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'schema.prisma'), head + models);
  execFileSync(
    process.execPath,
    [join(here, '../node_modules/prisma/build/index.js'), 'generate'],
    {
      cwd,
      // Prisma would otherwise call its makers, and download an engine that `generate` does not use.
      env: { ...process.env, CHECKPOINT_DISABLE: '1', PRISMA_SCHEMA_ENGINE_BINARY: '/bin/false' },
    },
  );
}
