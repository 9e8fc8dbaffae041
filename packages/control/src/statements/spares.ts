import {
  isDataMap,
  remove,
  type Data,
  type DatabaseDocument,
  type DatabaseFacts,
} from '@shardloom/spi';

/** A spare data source is put to use once some rule has its name, alone or before a dot. */
export function enlistSpares(
  { dataSources, rules }: DatabaseDocument,
  { expand }: DatabaseFacts,
): void {
  const spares = Object.entries(dataSources).filter(([, source]) => source.spare);
  if (spares.length === 0) return;
  const namesIn = (text: string): string[] => {
    try {
      return expand(text);
    } catch {
      // Most texts are no list of names.
      return [];
    }
  };
  const named = new Set(
    textsOf(rules)
      .flatMap(namesIn)
      .map((name) => name.split('.')[0]),
  );
  for (const [name, source] of spares) if (named.has(name)) remove(source, 'spare');
}

function textsOf(data: Data | undefined): string[] {
  if (typeof data === 'string') return [data];
  return (isDataMap(data) ? Object.values(data) : (data ?? [])).flatMap(textsOf);
}
