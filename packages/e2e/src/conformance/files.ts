import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pg from 'pg';
import { serveSources } from '../sources.ts';
import type { Suite, Tally } from './suite.ts';

interface Case {
  readonly test: string;
  readonly directory: string;
  readonly schema: string;
  readonly sql: string;
  readonly ordered: boolean;
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
  readonly tables?: object;
}

type Row = readonly (string | null)[];

const flavors = ['scannable', 'filterable', 'translatable'];
const types = { getTypeParser: () => String } as pg.CustomTypesConfig;
const [booleanId, jsonId] = [16, 114];

/** A cell as Calcite prints it. That JSON is not printed as a Java list is a documented difference. */
function printed(cell: string | null, type: number | undefined): string | null {
  if (cell !== null && type === jsonId) return `[${(JSON.parse(cell) as string[]).join(', ')}]`;
  return cell !== null && type === booleanId ? String(cell === 't') : cell;
}

async function calcite(root: string, flavor: string): Promise<Tally> {
  const cases = JSON.parse(await readFile(join(root, 'cases.json'), 'utf8')) as Case[];
  const sources = cases.map(({ schema, directory, tables }) => ({
    [schema]: { url: `file:${join(root, directory)}`, flavor, tables },
  }));
  return judged(
    `Calcite, ${flavor}`,
    sources,
    cases.map(({ test }) => test),
    async (client, at) => {
      const { sql = '', columns = [], rows = [], ordered } = cases[at] ?? {};
      const { fields, rows: found } = await client.query<(string | null)[]>({
        text: sql,
        rowMode: 'array',
        types,
      });
      const inOrder = (all: readonly Row[]): string[] =>
        ordered
          ? all.map((row) => JSON.stringify(row))
          : all.map((row) => JSON.stringify(row)).sort();
      // Calcite folds aliases to upper case, and has its own names for expressions.
      const names = fields.map(({ name }, column) =>
        (columns[column]?.startsWith('EXPR$') ? columns[column] : name).toLowerCase(),
      );
      const cells = found.map((row) =>
        row.map((cell, column) => printed(cell, fields[column]?.dataTypeID)),
      );
      return [
        [names, inOrder(cells)],
        [columns.map((name) => name.toLowerCase()), inOrder(rows)],
      ];
    },
  );
}

async function spectrum(root: string): Promise<Tally> {
  const names = (await readdir(join(root, 'csvs'))).map((name) => name.replace(/\.csv$/, ''));
  // The corpus has every cell as text.
  const source = { csv: { url: `file:${join(root, 'csvs')}`, props: { 'infer-types': 'false' } } };
  return judged(
    'csv-spectrum',
    names.map(() => source),
    names,
    async (client, at) => [
      (await client.query(`SELECT * FROM csv.${client.escapeIdentifier(names[at] ?? '')}`)).rows,
      JSON.parse(await readFile(join(root, 'json', `${names[at] ?? ''}.json`), 'utf8')),
    ],
  );
}

/** Each case has a logical database of its own. `run` gives what it found and what it expected. */
async function judged(
  group: string,
  sources: readonly object[],
  names: readonly string[],
  run: (client: pg.Client, at: number) => Promise<[unknown, unknown]>,
): Promise<Tally> {
  const { endpoints, proxy } = await serveSources(sources);
  const misses: string[] = [];
  for (const [at, endpoint] of endpoints.entries()) {
    const client = new pg.Client(endpoint);
    await client.connect();
    const [found, expected] = await run(client, at).catch((error: unknown) => [
      String(error),
      'no error',
    ]);
    if (!isDeepStrictEqual(found, expected))
      misses.push(`${names[at] ?? ''}: ${JSON.stringify(found)}, not ${JSON.stringify(expected)}`);
    await client.end();
  }
  await proxy.stop();
  return {
    group,
    figures: { cases: names.length, wrong: misses.length },
    misses,
    passed: names.length > 0 && misses.length === 0,
  };
}

export const files: Suite = {
  name: 'files',
  async *run(corpora) {
    for (const flavor of flavors) yield calcite(join(corpora, 'calcite-csv'), flavor);
    yield spectrum(join(corpora, 'csv-spectrum'));
  },
};
