import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { chosenFolder, holds, install, reportMissing, searchPath } from './installation.ts';
import { outputOf } from './programs.ts';

export type MysqlFlavour = 'mariadb' | 'mysql';

export interface MysqlInstallation {
  /** The path of `mariadbd` or `mysqld`. */
  readonly server: string;
  /** The line that `--version` prints. */
  readonly version: string;
}

const flavours = {
  mariadb: {
    title: 'MariaDB',
    program: 'mariadbd',
    variable: 'SHARDLOOM_MARIADB_BIN',
    version: /MariaDB/,
    condaPackage: undefined,
    remedy: "Install it (Debian's mariadb-server)",
  },
  mysql: {
    title: 'MySQL 8.4',
    program: 'mysqld',
    variable: 'SHARDLOOM_MYSQL_BIN',
    // MariaDB also installs a `mysqld`.
    version: /Ver 8\.4\./,
    condaPackage: 'mysql-server=8.4',
    remedy: 'Install it or micromamba',
  },
} as const;

const searches: Partial<Record<MysqlFlavour, Promise<MysqlInstallation | undefined>>> = {};

/** Finds or installs a server. Without it, warns and gives nothing; under `CI=true`, throws. */
function findMysql(flavour: MysqlFlavour): Promise<MysqlInstallation | undefined> {
  return (searches[flavour] ??= locate(flavour));
}

/** The flavours that `startMysql` can start here: `describe.each(await mysqlFlavours())`. */
export async function mysqlFlavours(): Promise<MysqlFlavour[]> {
  const all = ['mariadb', 'mysql'] as const;
  const found = await Promise.all(all.map(findMysql));
  return all.filter((_, index) => found[index]);
}

export async function requireMysql(flavour: MysqlFlavour): Promise<MysqlInstallation> {
  const installation = await findMysql(flavour);
  if (!installation) throw new Error(advice(flavour));
  return installation;
}

function advice(flavour: MysqlFlavour): string {
  const { title, remedy, variable, program } = flavours[flavour];
  return `No ${title} server found. ${remedy}, or set ${variable} to a folder that holds ${program}.`;
}

async function locate(flavour: MysqlFlavour): Promise<MysqlInstallation | undefined> {
  const { title, program, variable, version, condaPackage } = flavours[flavour];
  const chosen = chosenFolder(variable, [program]);
  if (chosen !== undefined) return inspect(join(chosen, program));

  // Servers live in `sbin`, which is not on an ordinary user's path.
  for (const folder of [...searchPath(), '/usr/sbin', '/usr/local/sbin']) {
    const found = holds(folder, [program]) && (await inspect(join(folder, program)));
    if (found && version.test(found.version)) return found;
  }
  const installed = condaPackage && (await install('mysql-8.4', condaPackage, [program]));
  if (installed) return inspect(join(installed, program));
  reportMissing(title, advice(flavour));
  return undefined;
}

async function inspect(path: string): Promise<MysqlInstallation> {
  const server = await realpath(path);
  return { server, version: await outputOf(server, ['--no-defaults', '--version']) };
}
