import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse, ParseError, type DialectName } from '@shardloom/parser';
import { mutate } from './mutants.ts';
import { mysqlReferee, postgresqlReferee, type Referee } from './referees.ts';
import type { Suite, Tally } from './suite.ts';

/** The percentage of each that the parser has to get right. */
const needed = { parser: 99.5, clients: 100, mutants: 99 };
const seeds = [1, 2, 3];
const query = /^[\s(]*(select|with|values|table|insert|replace|update|delete|merge)\b/i;

export const parser: Suite = {
  name: 'parser',
  async *run(corpora, targets) {
    for (const dialect of ['postgresql', 'mysql'] as const) {
      const open = dialect === 'postgresql' ? postgresqlReferee : mysqlReferee;
      const own = targets.filter(({ engine }) => engine.protocol === dialect);
      const referees = await Promise.all(own.map(({ server }) => open(server)));
      if (referees.length > 0) yield* check(corpora, dialect, referees);
    }
  },
};

async function* check(
  corpora: string,
  dialect: DialectName,
  referees: readonly Referee[],
): AsyncGenerator<Tally> {
  /** A dialect is all that any of its servers takes. */
  async function isUngrammatical(sql: string): Promise<boolean> {
    for (const referee of referees) if (!(await referee.isSyntaxError(sql))) return false;
    return true;
  }
  function tally(kind: keyof typeof needed, statements: number, misses: string[]): Tally {
    const share = (100 * (statements - misses.length)) / statements;
    const figures = {
      statements,
      missed: misses.length,
      '% right': Math.floor(share * 100) / 100,
      '% needed': needed[kind],
    };
    return { group: `${dialect}: ${kind}`, figures, misses, passed: share >= needed[kind] };
  }

  const queries: string[] = [];
  for (const corpus of ['parser', 'clients'] as const) {
    let grammatical = 0;
    const misses: string[] = [];
    for (const sql of await readCorpus(join(corpora, corpus, `${dialect}.jsonl`))) {
      const error = errorOf(sql, dialect);
      if (error && (await isUngrammatical(sql))) continue;
      grammatical++;
      if (error) misses.push(`${JSON.stringify(sql)}\n  ${error.message}`);
      else if (query.test(sql)) queries.push(sql);
    }
    yield tally(corpus, grammatical, misses);
  }

  const mutants: string[] = [];
  for (const sql of new Set(queries.flatMap((text) => seeds.map((seed) => mutate(text, seed))))) {
    // Several statements cannot be prepared at once, which is no fault of their grammar.
    if (!/;\s*\S/.test(sql) && (await isUngrammatical(sql))) mutants.push(sql);
  }
  const accepted = mutants.filter((sql) => !errorOf(sql, dialect));
  yield tally(
    'mutants',
    mutants.length,
    accepted.map((sql) => JSON.stringify(sql)),
  );
  await Promise.all(referees.map((referee) => referee.close()));
}

async function readCorpus(path: string): Promise<string[]> {
  const lines = (await readFile(path, 'utf8')).trim().split('\n');
  return lines.map((line) => (JSON.parse(line) as { sql: string }).sql);
}

function errorOf(sql: string, dialect: DialectName): ParseError | undefined {
  try {
    parse(sql, { dialect });
    return undefined;
  } catch (error) {
    if (error instanceof ParseError) return error;
    throw new Error(`The parser crashed on ${JSON.stringify(sql)}`, { cause: error });
  }
}
