import type { Mode } from '@shardloom/spi';
import { readContents, type Files, type Read } from './change/reader.ts';
import type { Connect } from './link.ts';
import { differences } from './registry/seed.ts';
import { viewOf } from './registry/view.ts';

/** What a proxy would serve if it started now. It neither joins nor writes. */
export async function inspect(
  connect: Connect,
  files: Files,
  { overwrite }: Mode,
): Promise<Pick<Read, 'databases' | 'props'> & { readonly warnings: readonly string[] }> {
  const registry = await connect(() => undefined);
  const { state } = viewOf(await registry.read().finally(() => registry.close()));
  const contents = state && !overwrite ? state : { databases: [...files.documents], variables: {} };
  return { ...readContents(contents, files), warnings: differences(contents, files) };
}
