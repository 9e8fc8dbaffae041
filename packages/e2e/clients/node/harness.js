import { readFileSync } from 'node:fs';
import process from 'node:process';

// The arguments are a flavour, and then either a login or a configuration folder to open in process.
const [flavour, ...place] = process.argv.slice(2);
const [host, port, user, password, database] = place;

export { flavour };
export const isPostgres = flavour === 'postgresql';

export const shardloom =
  place.length === 1
    ? await (await import('../../../../dist/index.js')).open({ config: place[0] })
    : undefined;

/** What `pg` and `mysql2` take. */
export const options = shardloom?.driverOptions() ?? {
  host,
  port: Number(port),
  user,
  password,
  database,
};

/** The tables, for clients that have no schema builder. */
export const schema = readFileSync(
  `${import.meta.dirname}/../sql/${isPostgres ? 'postgresql' : 'mysql'}.sql`,
  'utf8',
)
  .split(';')
  .filter((sql) => sql.trim());

const messages = (error) => (error ? `${error.message} ${messages(error.cause)}` : '');
const withBigInts = (_, value) => (typeof value === 'bigint' ? `${value}n` : value);

/** Prints what the work gave or threw, as the line that the runner reads. */
export async function step(name, work) {
  let outcome;
  try {
    outcome = `saw\t${JSON.stringify(await work(), withBigInts)}`;
  } catch (error) {
    outcome = `error\t${messages(error).replace(/\s+/g, ' ')}`;
  }
  process.stdout.write(`${name}\t${outcome}\n`);
}

/** The error of work that must fail. A refusal is not the failure that was meant. */
export async function failure(work) {
  try {
    await work;
  } catch (error) {
    if (messages(error).includes('Shardloom')) throw error;
    return error;
  }
  throw new Error('it should have failed');
}

export const pick = (object, ...keys) => Object.fromEntries(keys.map((key) => [key, object[key]]));

/** Runs the functions one after another, and gives what each gave. */
export async function inTurn(...works) {
  const results = [];
  for (const work of works) results.push(await work());
  return results;
}
