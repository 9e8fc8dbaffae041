import { realpathSync, statSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { DataSourceConfig, OpenSource, SourceContext, SourceTable } from '@shardloom/spi';
import { SqlError, within } from '@shardloom/spi';
import { csvTable } from './csv/table.ts';
import type { File } from './file.ts';
import { withFlavor } from './flavors.ts';
import { jsonTable } from './json/table.ts';
import { readOptions, type Options } from './options.ts';
import { parquetTable } from './parquet.ts';

const endings = /\.(?:(csv|tsv|json|jsonl|ndjson)(\.gz)?|(parquet))$/i;

interface Entry {
  readonly files: string[];
  readonly options: Options;
}

/** Each file directly in the folder is a table, named without its ending. */
export const openFolder: OpenSource = (config, context) => {
  const { props = {}, tables = {}, mistake } = config;
  const folder = folderOf(config, context);
  const usual = readOptions(props, within(mistake, ['props']));
  const declared = Object.entries(tables).map(([name, { file, ...own }]) => {
    if (file !== undefined && !endings.test(file))
      throw mistake(['tables', name, 'file'], 'its ending is not one of a table');
    return {
      name,
      file,
      options: readOptions({ ...props, ...own }, within(mistake, ['tables', name])),
    };
  });
  const opened = new Map<
    string,
    { readonly version: string; readonly table: Promise<SourceTable> }
  >();

  async function entries(): Promise<Map<string, Entry>> {
    const found = new Map<string, Entry>();
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      // Editors and archivers leave such files beside the real ones.
      if (entry.isDirectory() || /^(\.|~\$)/.test(entry.name) || !endings.test(entry.name))
        continue;
      const name = entry.name.replace(endings, '');
      const own = declared.find((each) => each.name.toLowerCase() === name.toLowerCase());
      if (own?.file !== undefined) continue;
      found.set(name, {
        files: [...(found.get(name)?.files ?? []), entry.name],
        options: own?.options ?? usual,
      });
    }
    for (const { name, file, options } of declared)
      if (file !== undefined) found.set(name, { files: [file], options });
    return found;
  }

  async function table(name: string): Promise<SourceTable> {
    const { files: [first, second] = [], options = usual } = (await entries()).get(name) ?? {};
    if (first === undefined)
      throw new SqlError({ code: '42P01', message: `the file of "${name}" has gone` });
    if (second !== undefined) {
      const message = `both ${first} and ${second} would be the table "${name}"`;
      throw new SqlError({
        code: '42P09',
        message,
        hint: 'Rename one, or give it a name under "tables".',
      });
    }
    const { path, size, version } = await locate(folder, first);
    const known = opened.get(name);
    if (known?.version === version) return known.table;

    const [, kind = 'parquet', zipped] = endings.exec(first.toLowerCase()) ?? [];
    const file: File = { name: first, path, size, zipped: zipped !== undefined, options };
    const replace = (next: Promise<SourceTable>): Promise<SourceTable> => {
      const flavored = next.then((each) => withFlavor(each, options.flavor));
      opened.set(name, { version, table: flavored });
      return flavored;
    };
    if (kind === 'parquet') return replace(parquetTable(file, context));
    return replace(
      kind.includes('json') ? jsonTable(file) : csvTable(file, kind === 'tsv', replace),
    );
  }

  return { folders: [folder], tables: async () => [...(await entries()).keys()].sort(), table };
};

function folderOf({ url, mistake }: DataSourceConfig, { folder }: SourceContext): string {
  const path = resolve(
    folder,
    /^file:\/\/\//i.test(url) ? fileURLToPath(url) : url.slice('file:'.length),
  );
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path);
  throw mistake(['url'], `there is no folder ${path}`);
}

/** A link may lead anywhere, and is followed only within the folder. */
async function locate(
  folder: string,
  name: string,
): Promise<{ path: string; size: number; version: string }> {
  const path = await realpath(join(folder, name)).catch(() => undefined);
  const found = path?.startsWith(folder.endsWith(sep) ? folder : folder + sep)
    ? await stat(path)
    : undefined;
  if (path === undefined || !found?.isFile())
    throw new SqlError({ code: '42501', message: `${name} is not a file inside its folder` });
  return {
    path,
    size: found.size,
    version: [path, found.ino, found.size, found.mtimeMs, found.ctimeMs].join(),
  };
}
