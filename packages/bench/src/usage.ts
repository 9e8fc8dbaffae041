import { readdir, readFile } from 'node:fs/promises';

// What a process and its children use, as Linux counts it.

const microsecondsPerTick = 10_000;

/** A child may end at any moment. */
const procFile = (path: string): Promise<string> =>
  readFile(`/proc/${path}`, 'utf8').catch(() => '');

/** The fields of `stat` that follow the name, for the process and each of its children. */
async function family(pid: number): Promise<Map<string, number[]>> {
  const members = new Map<string, number[]>();
  for (const id of (await readdir('/proc')).filter((name) => /^\d+$/.test(name))) {
    const fields = (await procFile(`${id}/stat`))
      .replace(/^.*\) /s, '')
      .split(' ')
      .map(Number);
    if (Number(id) === pid || fields[1] === pid) members.set(id, fields);
  }
  return members;
}

/** Of all threads, and of children that have ended too. */
export async function familyCpuMicroseconds(pid: number): Promise<number> {
  const ticks = [...(await family(pid)).values()].flatMap((fields) => fields.slice(11, 15));
  return microsecondsPerTick * ticks.reduce((sum, each) => sum + each, 0);
}

/** Pages that processes share are divided among them. */
export async function familyMegabytes(pid: number): Promise<number> {
  let kilobytes = 0;
  for (const id of (await family(pid)).keys())
    kilobytes += Number(/^Pss: +(\d+)/m.exec(await procFile(`${id}/smaps_rollup`))?.[1] ?? 0);
  return kilobytes / 1024;
}

/** Exact, but of the main thread alone. */
export async function cpuMicroseconds(pid: number): Promise<number> {
  return parseInt(await readFile(`/proc/${pid}/schedstat`, 'utf8')) / 1000;
}

export async function residentMegabytes(pid: number): Promise<number> {
  const [, kilobytes] =
    /^VmRSS:\s+(\d+)/m.exec(await readFile(`/proc/${pid}/status`, 'utf8')) ?? [];
  return Math.round(Number(kilobytes) / 1024);
}
