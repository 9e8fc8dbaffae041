import type { Oracle, PostgresServer } from '@shardloom/testkit';

/** A corpus and the way to check Shardloom against it. */
export interface Suite {
  readonly name: string;
  run(corpora: string, server: PostgresServer): Promise<Tally[]>;
}

export interface Tally {
  readonly group: string;
  readonly matched: number;
  readonly refused: number;
  /** Wrong answers, and refusals of statements that have to be answered. */
  readonly failures: readonly string[];
}

export interface Group {
  readonly name: string;
  readonly statements: readonly string[];
  /** A refusal is acceptable here. A wrong answer never is. */
  readonly mayRefuse?: boolean;
}

export async function compareGroup(
  oracle: Oracle,
  { name, statements, mayRefuse }: Group,
): Promise<Tally> {
  const tally = { group: name, matched: 0, refused: 0, failures: [] as string[] };
  for (const sql of statements) {
    const verdict = await oracle.compare(sql);
    if (verdict.kind === 'same') tally.matched++;
    else if (verdict.kind === 'refused' && mayRefuse) tally.refused++;
    else
      tally.failures.push(
        `${sql}\n  ${verdict.kind === 'refused' ? verdict.message : verdict.explanation}`,
      );
  }
  return tally;
}
