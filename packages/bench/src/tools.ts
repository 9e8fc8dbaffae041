import { runTool, type Endpoint } from '@shardloom/testkit';

export async function pgbench(endpoint: Endpoint, args: readonly string[]): Promise<string> {
  const { status, stdout, stderr } = await runTool('pgbench', endpoint, args);
  if (status !== 0) throw new Error(`pgbench ${args.join(' ')} failed:\n${stderr}`);
  return stdout;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return middle.reduce((sum, value) => sum + value, 0) / middle.length;
}
