import { deployOn, queryOnce, type Client, type Engine } from '@shardloom/e2e';
import { create, facts, inserts, loaded, rulesFor } from './peers/tables.ts';
import { median, rounded } from './tools.ts';

/** Ten times the work may take this many times as long. Sorting alone takes twelve. */
const allowed = 14;
const rows = 200_000;
const terms = 20_000;

const list = (size: number, term: (key: number) => string, separator: string): string =>
  Array.from({ length: size }, (_, at) => term(at + 1)).join(separator);
const some = (size: number): string => `FROM facts WHERE id <= ${size}`;

/** Each is given the larger size, and a tenth of it. */
const works: Readonly<Record<string, readonly [number, (size: number) => string]>> = {
  'rows scanned': [rows, (size) => `SELECT id ${some(size)}`],
  'rows sorted': [rows, (size) => `SELECT id ${some(size)} ORDER BY amount, id`],
  'groups merged': [rows, (size) => `SELECT id * 2, count(*) ${some(size)} GROUP BY id * 2`],
  'rows staged': [
    rows / 2,
    (size) =>
      `SELECT count(*) FROM facts a JOIN facts b ON b.id = a.id + 1 WHERE a.id <= ${size} AND b.id <= ${size}`,
  ],
  'keys in IN': [
    terms,
    (size) => `SELECT count(*) FROM facts WHERE id IN (${list(size, String, ', ')})`,
  ],
  'terms in OR': [
    terms / 4,
    (size) => `SELECT count(*) FROM facts WHERE ${list(size, (key) => `id = ${key}`, ' OR ')}`,
  ],
  'rows in INSERT': [2 * terms, (size) => inserts(loaded, size, size).join()],
};

/** How time grows with the rows, and with the size of a statement. */
export async function growth(engine: Engine, rounds: number): Promise<object[]> {
  const server = await engine.start(engine.name === 'postgresql' ? { jit: 'off' } : {});
  const deployment = await deployOn(engine.protocol, [server], {
    rules: rulesFor([facts, loaded]),
  });
  const { subject } = deployment;
  await queryOnce(engine, subject, ...create(facts), ...create(loaded), ...inserts(facts, rows));
  const client = await engine.connect(subject);
  const table: object[] = [];
  try {
    for (const [work, [size, sqlFor]] of Object.entries(works)) {
      const [short, long] = [sqlFor(size / 10), sqlFor(size)];
      const pairs: [number, number][] = [];
      // The first round warms up.
      while (pairs.length <= rounds)
        pairs.push([await time(client, short), await time(client, long)]);
      const middle = (side: 0 | 1): number => median(pairs.slice(1).map((pair) => pair[side]));
      const factor = middle(1) / middle(0);
      if (factor > allowed) process.exitCode = 1;
      table.push({
        server: engine.name,
        work,
        size,
        'a tenth, ms': rounded(middle(0)),
        'all, ms': rounded(middle(1)),
        factor: rounded(factor),
      });
    }
    return table;
  } finally {
    client.close();
    await deployment.stop();
    await server.kill();
  }
}

async function time(client: Client, sql: string): Promise<number> {
  if (sql.startsWith('INSERT')) await client.query(`TRUNCATE TABLE ${loaded.name}`);
  const start = performance.now();
  await client.query(sql);
  return performance.now() - start;
}
