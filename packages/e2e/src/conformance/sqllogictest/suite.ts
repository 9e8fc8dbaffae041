import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deployOn } from '../../deployment.ts';
import type { Client } from '../../engines.ts';
import { openJudge, type Judge } from '../../judge.ts';
import { fourShards } from '../../rules.ts';
import type { Suite, Tally, Target } from '../suite.ts';
import { isExpected, readRecords, type QueryRecord, type TestRecord } from './records.ts';

const percentRefusedAllowed = 0.5;
const sampledOneIn = 20;

interface Outcome {
  /** `unlike the file` is where one plain database departs from the file, and Shardloom with it. */
  readonly kind: 'right' | 'unlike the file' | 'refused' | 'wrong';
  readonly miss?: string;
}

export const sqllogictest: Suite = {
  name: 'sqllogictest',
  async *run(corpora, targets, extent) {
    const folder = join(corpora, 'sqllogictest');
    const names = await readdir(folder, { recursive: true });
    const files = names.filter((name) => name.endsWith('.test')).sort();
    if (files.length === 0) throw new Error(`There is no *.test file under ${folder}.`);
    const tallies = targets.map(async (target) => {
      const outcomes: Outcome[] = [];
      for (const file of files) {
        const text = await readFile(join(folder, file), 'utf8');
        const records = readRecords(text, target.engine.protocol).filter(
          ({ kind }, at) => extent === 'all' || kind === 'statement' || at % sampledOneIn === 0,
        );
        const own = await runFile(target, records);
        for (const it of own) outcomes.push(it.miss ? { ...it, miss: `${file}: ${it.miss}` } : it);
      }
      return tally(target.engine.name, outcomes);
    });
    yield* await Promise.all(tallies);
  },
};

function tally(group: string, outcomes: readonly Outcome[]): Tally {
  const counts = { right: 0, 'unlike the file': 0, refused: 0, wrong: 0 };
  for (const { kind } of outcomes) counts[kind]++;
  const percent = (100 * counts.refused) / outcomes.length;
  return {
    group,
    figures: { ...counts, '% refused': Math.ceil(percent * 100) / 100 },
    misses: outcomes.flatMap(({ miss }) => miss ?? []),
    passed: counts.wrong === 0 && percent <= percentRefusedAllowed,
  };
}

async function runFile(
  { engine, server }: Target,
  records: readonly TestRecord[],
): Promise<Outcome[]> {
  const deployment = await deployOn(engine.protocol, [server], {
    rules: rulesOf(records),
    // The files declare unique indexes on other columns than the first.
    props: { 'strict-schema': false },
  });
  try {
    const judge = await openJudge(engine.protocol, deployment);
    const client = await engine.connect(deployment.subject);
    const outcomes: Outcome[] = [];
    for (const record of records) {
      const quick = record.kind === 'query' && (await answersAsExpected(client, record));
      outcomes.push(quick ? { kind: 'right' } : await compare(judge, record));
    }
    client.close();
    await judge.close();
    return outcomes;
  } finally {
    await deployment.stop();
  }
}

function answersAsExpected(client: Client, record: QueryRecord): Promise<boolean> {
  return client.query(record.sql).then(
    (rows) => isExpected(record, rows),
    () => false,
  );
}

async function compare(judge: Judge, record: TestRecord): Promise<Outcome> {
  const verdict = await judge.compare(record.sql);
  switch (verdict.kind) {
    case 'same': {
      const asWritten = record.kind === 'statement' && verdict.failed === record.fails;
      return { kind: asWritten ? 'right' : 'unlike the file' };
    }
    case 'refused': {
      // The queries after a refused statement would be judged on other rows than the file's.
      const kind = record.kind === 'query' || record.fails ? 'refused' : 'wrong';
      return { kind, miss: `${record.sql}\n  ${verdict.message}` };
    }
    case 'different':
      return { kind: 'wrong', miss: `${record.sql}\n  ${verdict.explanation}` };
  }
}

/** Every table is sharded by its first column. */
function rulesOf(records: readonly TestRecord[]): string {
  const tables = records.flatMap(({ sql }) => {
    const [, name, column, type = ''] =
      /^\s*CREATE TABLE (\w+)\s*\(\s*(\w+)\s*(\w*)/i.exec(sql) ?? [];
    return name && column ? { name, column, hashed: !/int/i.test(type) } : [];
  });
  return fourShards(tables);
}
