import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, readdir, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { outputOf } from './programs.ts';

export interface PostgresInstallation {
  /** The path of one of its programs, such as `psql`. */
  bin(name: string): string;
}

const programs = ['initdb', 'pg_ctl', 'postgres', 'psql', 'pgbench'];
const missing =
  'No PostgreSQL server found. Install PostgreSQL or micromamba, ' +
  `or set SHARDLOOM_POSTGRES_BIN to a folder that holds ${programs.join(', ')}.`;

let search: Promise<PostgresInstallation | undefined> | undefined;

/** Finds or installs PostgreSQL. Without it, warns and gives nothing; under `CI=true`, throws. */
export function findPostgres(): Promise<PostgresInstallation | undefined> {
  return (search ??= locate());
}

export async function requirePostgres(): Promise<PostgresInstallation> {
  const postgres = await findPostgres();
  if (!postgres) throw new Error(missing);
  return postgres;
}

async function locate(): Promise<PostgresInstallation | undefined> {
  const folder = chosenFolder() ?? (await systemFolders()).find(isComplete) ?? (await install());
  if (folder !== undefined) return { bin: (name) => join(folder, name) };
  if (process.env.CI === 'true') throw new Error(missing);
  process.stderr.write(`\n*** SKIPPING every test that needs a real server. ***\n${missing}\n\n`);
  return undefined;
}

function isComplete(folder: string): boolean {
  return programs.every((name) => existsSync(join(folder, name)));
}

function chosenFolder(): string | undefined {
  const folder = process.env.SHARDLOOM_POSTGRES_BIN;
  if (!folder) return undefined;
  if (isComplete(folder)) return resolve(folder);
  throw new Error(`SHARDLOOM_POSTGRES_BIN: ${folder} must hold ${programs.join(', ')}`);
}

async function systemFolders(): Promise<string[]> {
  const debian = '/usr/lib/postgresql';
  const versions = await readdir(debian).catch(() => []);
  const configured = await outputOf('pg_config', ['--bindir']).catch(() => []);
  return versions
    .sort((a, b) => Number(b) - Number(a))
    .map((version) => join(debian, version, 'bin'))
    .concat(configured, searchPath());
}

function searchPath(): string[] {
  return process.env.PATH?.split(delimiter) ?? [];
}

function cacheFolder(): string {
  // Root's servers run as another user, who cannot look into root's home.
  const usual = process.getuid?.() === 0 ? '/var/cache' : join(homedir(), '.cache');
  return join(process.env.XDG_CACHE_HOME ?? usual, 'shardloom');
}

/**
 * A conda environment cannot be moved, so each process installs into a folder of its own and then
 * publishes it with a link. Only one link can win, and none ever leads to half an installation.
 */
async function install(): Promise<string | undefined> {
  const link = join(cacheFolder(), 'postgresql');
  const bin = join(link, 'bin');
  if (isComplete(bin)) return bin;
  if (!searchPath().some((folder) => existsSync(join(folder, 'micromamba')))) return undefined;

  process.stderr.write(`Installing PostgreSQL from conda-forge into ${link}\n`);
  await mkdir(cacheFolder(), { recursive: true });
  const own = await mkdtemp(`${link}-`);
  const prefix = join(own, 'env');
  try {
    await chmod(own, 0o755);
    await outputOf(
      'micromamba',
      ['create', '-y', '-p', prefix, '-c', 'conda-forge', 'postgresql'],
      {
        env: { ...process.env, CONDA_PKGS_DIRS: join(own, 'packages') },
      },
    );
    await symlink(prefix, link);
  } catch (error) {
    await rm(own, { recursive: true, force: true });
    if (!isComplete(bin)) process.stderr.write(`${String(error)}\n`);
  }
  return isComplete(bin) ? bin : undefined;
}
