import { isDataMap, type Data, type DatabaseDocument, type DataMap } from '@shardloom/spi';

/** Gives what stands in for the secret at a path. */
type Hide = (path: readonly string[]) => string;

/** Any plugin may have props, so this goes by their names, and errs on the side of hiding. */
const secretProp = /key|secret|pass|pwd|salt|token|credential/i;
const openProp = /key-(?:id|file)|key-file\./i;
const placeholder = /^\$\{(?:env:[^}]+|[A-Z_][A-Z0-9_]*)\}$/;

export const stars: Hide = () => '******';

/** A file with one of these does not load until the secret is given, where stars would be taken for it. */
export const variable: Hide = (path) =>
  `\${env:${path.join('_').toUpperCase().replace(/\W+/g, '_')}}`;

export function withoutSecrets(document: DatabaseDocument, hide: Hide): DatabaseDocument {
  function inMap(map: DataMap, path: readonly string[]): DataMap {
    const entries = Object.entries(map).map(([key, value = null]) => [
      key,
      inData(value, [...path, key]),
    ]);
    return Object.fromEntries(entries) as DataMap;
  }

  function inData(data: Data, path: readonly string[]): Data {
    if (data === null) return null;
    if (isDataMap(data)) return inMap(data, path);
    if (Array.isArray(data)) return data.map((item) => inData(item, path));
    const key = path.at(-1) ?? '';
    const name = path.filter((step) => !/props$/i.test(step)).slice(-2);
    const hidden = (secret: string): string =>
      secret === '' || placeholder.test(secret) ? secret : hide(name);
    if (/url$/i.test(key)) return inUrl(data, hidden);
    const isProp = path.slice(0, -1).some((step) => /props$/i.test(step));
    const isSecret = key === 'password' || (isProp && secretProp.test(key) && !openProp.test(key));
    return isSecret ? hidden(data) : data;
  }

  const each = (maps: Record<string, DataMap>): Record<string, DataMap> =>
    Object.fromEntries(Object.entries(maps).map(([name, map]) => [name, inMap(map, [name])]));
  return {
    name: document.name,
    dataSources: each(document.dataSources),
    rules: each(document.rules),
  };
}

/** A password may hold an `@` or `&` that was not escaped, so all that could be part of it goes. */
function inUrl(url: string, hidden: (secret: string) => string): string {
  const [, start = url, parameter] = /^(.*?(?:password\d?|pwd)=)(.*)$/is.exec(url) ?? [];
  const [, user, password, rest] = /^(.*?\/\/[^:/]*:)(.*)(@.*)$/s.exec(start) ?? [];
  const shown = password === undefined ? start : `${user}${hidden(password)}${rest}`;
  return parameter === undefined ? shown : shown + hidden(parameter);
}
