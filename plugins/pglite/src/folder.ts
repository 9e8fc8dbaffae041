import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const lockName = /^shardloom-(\d+)-\d*\.lock$/;
const unfinishedMark = 'shardloom-unfinished';

/**
 * Claims a folder, and gives the function that lets it go. Each claimant first writes a file of its
 * own and then looks for others. So of two at once at least one sees the other, and a dead
 * process's file can be removed with no risk of removing a live one's.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  await mkdir(folder, { recursive: true });
  const own = await lockOf(process.pid);
  const unlock = (): Promise<void> => rm(join(folder, own), { force: true });
  await writeFile(join(folder, own), '', { flag: 'wx' }).catch((error: unknown) => {
    throw codeOf(error) === 'EEXIST' ? new Error('this process has it open already') : error;
  });
  for (const name of await readdir(folder)) {
    const pid = Number(lockName.exec(name)?.[1]);
    if (!pid || name === own) continue;
    if (isRunning(pid) && name === (await lockOf(pid))) {
      await unlock();
      throw new Error(`it is in use by process ${pid}; stop that, or choose another folder`);
    }
    await rm(join(folder, name), { force: true });
  }
  return unlock;
}

/** Process ids come round again, in a container at every start. Linux also tells when one began. */
async function lockOf(pid: number): Promise<string> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const began = state === 'Z' ? undefined : fields[18];
  return `shardloom-${pid}-${began ?? ''}.lock`;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/**
 * Opens a locked folder. PGlite would take a half-written database for a whole one, so a mark
 * stays in the folder until the first start is over, and whatever is found beside it is discarded.
 */
export async function openFolder<Database>(
  folder: string,
  open: () => Promise<Database>,
): Promise<Database> {
  const mark = join(folder, unfinishedMark);
  const names = (await readdir(folder)).filter(mayBeData);
  if (names.includes(unfinishedMark)) {
    const leftovers = names.filter((name) => name !== unfinishedMark);
    await Promise.all(leftovers.map((name) => rm(join(folder, name), { recursive: true })));
  } else if (names.length === 0) {
    await writeFile(mark, '');
  } else if (!names.includes('PG_VERSION')) {
    throw new Error('the folder holds files that are not a database; choose an empty one');
  }
  const database = await open();
  await rm(mark, { force: true });
  return database;
}

function mayBeData(name: string): boolean {
  return !lockName.test(name) && !name.startsWith('.') && name !== 'lost+found';
}
