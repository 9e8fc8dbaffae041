import { isDataMap, type ConfigPath, type Data, type DataMap } from '@shardloom/spi';

/** A YAML value with aliases and merge keys resolved, which remembers how and where it was written. */
export type Tree = ScalarTree | MapTree | ListTree;

interface Written {
  /** For a value in a map, the line of its key. */
  readonly line: number;
  /** A rule's tag, without the `!`. */
  readonly tag?: string | undefined;
}

export interface ScalarTree extends Written {
  readonly kind: 'scalar';
  readonly value: unknown;
  /** Before YAML gives it a type: `0123`, where the value is 123. */
  readonly text: string;
}

export interface MapTree extends Written {
  readonly kind: 'map';
  readonly entries: ReadonlyMap<string, Tree>;
}

export interface ListTree extends Written {
  readonly kind: 'list';
  readonly items: readonly Tree[];
}

export function childOf(tree: Tree | undefined, key: ConfigPath[number]): Tree | undefined {
  if (tree?.kind === 'map') return tree.entries.get(String(key));
  return tree?.kind === 'list' ? tree.items[Number(key)] : undefined;
}

export function childrenOf(tree: Tree): Iterable<Tree> {
  if (tree.kind === 'map') return tree.entries.values();
  return tree.kind === 'list' ? tree.items : [];
}

/** With each scalar as it was written. */
function dataOf(tree: Tree | undefined): Data {
  switch (tree?.kind) {
    case undefined:
      return null;
    case 'scalar':
      return tree.value === null ? null : tree.text;
    case 'list':
      return tree.items.map(dataOf);
    case 'map':
      return Object.fromEntries([...tree.entries].map(([key, child]) => [key, dataOf(child)]));
  }
}

export function mapOf(tree: Tree | undefined): DataMap {
  const data = dataOf(tree);
  return isDataMap(data) ? data : {};
}
