import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Protocol } from '@shardloom/testkit';

const clientsFolder = join(import.meta.dirname, '../clients');

/** A script that takes one client through its steps, and prints a line for each. */
export interface Program {
  readonly name: string;
  readonly protocols: readonly Protocol[];
  readonly command: readonly [string, ...string[]];
  /** It can also open Shardloom in its own process. */
  readonly embeds: boolean;
}

const both = ['postgresql', 'mysql'] as const;

const node = (name: string, file: string, protocols: readonly Protocol[] = both): Program => ({
  name,
  protocols,
  command: [process.execPath, `node/${file}.js`],
  embeds: true,
});

// Debian's Python packages are not seen by any other Python on the path.
const python = (name: string): Program => ({
  name,
  protocols: both,
  command: ['/usr/bin/python3', '-B', `python/with_${name.toLowerCase()}.py`],
  embeds: false,
});

const jars = '/usr/share/java/postgresql.jar:/usr/share/java/mariadb-java-client.jar';
const quickJava = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Dfile.encoding=UTF-8'];

export const programs: readonly Program[] = [
  node('pg', 'pg', ['postgresql']),
  node('postgres.js', 'postgres', ['postgresql']),
  node('mysql2', 'mysql2', ['mysql']),
  node('Knex', 'knex'),
  node('Kysely', 'kysely'),
  node('Drizzle', 'drizzle'),
  node('Sequelize', 'sequelize'),
  node('TypeORM', 'typeorm'),
  node('Prisma', 'prisma'),
  {
    name: 'JDBC',
    protocols: both,
    command: ['java', ...quickJava, '-cp', jars, 'java/Jdbc.java'],
    embeds: false,
  },
  python('SQLAlchemy'),
  python('Django'),
];

export interface Outcome {
  readonly failed: boolean;
  readonly text: string;
}

/** By step, in the order that they ran. */
export type Transcript = ReadonlyMap<string, Outcome>;

/** Rejects unless the program ends by itself, and well. */
export async function transcriptOf(program: Program, args: readonly string[]): Promise<Transcript> {
  const [file, ...fixed] = program.command;
  const { stdout } = await promisify(execFile)(file, [...fixed, ...args], {
    cwd: clientsFolder,
    timeout: 120_000,
    maxBuffer: 64e6,
  });
  // Some clients print their own progress, which may not end its line.
  const lines = stdout.matchAll(/^(?:.*\r)?([\w ]+)\t(saw|error)\t(.*)$/gm);
  return new Map(
    Array.from(lines, ([, step = '', kind, text = '']) => [
      step,
      { failed: kind === 'error', text },
    ]),
  );
}
