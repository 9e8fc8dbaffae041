import { isDataMap, mapIn, type Data, type DataMap } from '../admin.ts';

// A rule as plain data, before any schema has read it.

/** The entry that a rule's reader would find under a name, or an empty one. */
export function definitionIn(rule: DataMap, section: string, name: string | undefined): DataMap {
  return entriesIn(rule, section).find(([each]) => each === name)?.[1] ?? {};
}

export function textIn(parent: DataMap, key: string): string | undefined {
  const value = parent[key];
  return typeof value === 'string' ? value.trim() : undefined;
}

export function textsIn(parent: DataMap, key: string): string[] {
  return [parent[key]].flat().flatMap((item) => (typeof item === 'string' ? item.trim() : []));
}

export function entriesIn(parent: DataMap, key: string): [name: string, entry: DataMap][] {
  const map = mapIn(parent, key);
  return Object.keys(map).map((name) => [name.trim(), mapIn(map, name)]);
}

export function sameName(one: string | undefined, other: string): boolean {
  return one?.trim().toLowerCase() === other.trim().toLowerCase();
}

/** The very name if it is listed, or else one that differs only in case. */
export function nameAmong(names: readonly string[], name: string): string | undefined {
  return names.includes(name) ? name : names.find((each) => sameName(each, name));
}

export function keyIn(map: Data | undefined, name: string): string | undefined {
  return nameAmong(Object.keys(isDataMap(map) ? map : {}), name);
}

/** An entry that is replaced keeps its place. */
export function put(parent: DataMap, section: string, name: string, entry: Data): void {
  parent[section] = { ...mapIn(parent, section), [name]: entry };
}

export function remove(map: Data | undefined, key: string): void {
  if (isDataMap(map)) Reflect.deleteProperty(map, key);
}
