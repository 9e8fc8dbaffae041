import type { Engine } from '../engines.ts';
import type { Result } from './run.ts';

const servers: Readonly<Record<Engine['name'], string>> = {
  postgresql: 'PostgreSQL',
  mariadb: 'MariaDB',
  mysql: 'MySQL',
};

/** What each client tries unless its row says otherwise. */
const usual = [
  ...['migrate', 'introspect', 'insert', 'bulk insert', 'relations', 'page', 'savepoint'],
  ...['upsert', 'errors', 'update'],
];

const section = /(?<=<!-- npm run clients -->\n\n)[^]*(?=\n\n<!-- end -->)/;

const distinct = (items: readonly string[]): string[] => [...new Set(items)];

/** Padded as Prettier would. */
function markdown([head = [], ...rows]: readonly (readonly string[])[]): string {
  const widths = head.map((_, at) =>
    Math.max(...[head, ...rows].map((row) => row[at]?.length ?? 0)),
  );
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

function verdict(results: readonly Result[]): string {
  const refused = distinct(results.flatMap(({ refusals }) => [...refusals.keys()]));
  if (results.length === 0) return '';
  return refused.length === 0 ? 'All' : `All but ${refused.join(', ')}`;
}

function row(client: string, results: readonly Result[]): string[] {
  const steps = distinct(results.flatMap((result) => result.steps));
  return [
    client,
    ...Object.keys(servers).map((name) =>
      verdict(results.filter(({ flavour }) => flavour === name)),
    ),
    results.some(({ way }) => way === 'in process') ? 'Yes' : '',
    steps.filter((step) => !usual.includes(step)).join(', '),
    usual.filter((step) => !steps.includes(step)).join(', '),
  ];
}

/** The page, with its tables made anew from a whole run. */
export function withTables(
  page: string,
  clients: readonly string[],
  results: readonly Result[],
): string {
  if (!section.test(page)) throw new Error('The page has lost the comments around its tables.');
  const byClient = clients.map(
    (name) => [name, results.filter(({ client }) => client === name)] as const,
  );
  const overview = markdown([
    ['Client', ...Object.values(servers), 'In process', 'More steps', 'Not tried'],
    ...byClient.map(([name, own]) => row(name, own)),
  ]);
  const refusals = byClient.flatMap(([name, own]) =>
    own.flatMap(({ flavour, refusals: said }) =>
      Array.from(said, ([step, text]) => [name, servers[flavour], step, text].join('\t')),
    ),
  );
  const refused = markdown([
    ['Client', 'Server', 'Refused step', 'What it is told'],
    ...distinct(refusals).map((line) => line.split('\t')),
  ]);
  return page.replace(section, () => `${overview}\n\n${refused}`);
}
