import type { Verdict } from '@shardloom/testkit';
import type { Judge, Params } from '../judge.ts';
import type { Tally } from './suite.ts';

export interface Statement {
  readonly sql: string;
  readonly params?: Params | undefined;
  /** One database gives an error. Otherwise the same error on both sides would prove nothing. */
  readonly fails?: boolean;
}

export interface Group {
  readonly name: string;
  readonly statements: readonly (string | Statement)[];
  /** A refusal is acceptable here. A wrong answer never is. */
  readonly mayRefuse?: boolean;
  /** Each statement runs once. In other groups, one without parameters is also prepared. */
  readonly writes?: boolean;
  /** Overlooks the differences of type that MySQL's own choice of plan makes. */
  readonly anyPlan?: boolean;
}

export async function compareGroup(judge: Judge, group: Group): Promise<Tally> {
  const counts = { matched: 0, refused: 0 };
  const misses: string[] = [];
  for (const { sql, params, fails = false } of runsOf(group)) {
    const verdict = await judge.compare(sql, params, { anyPlan: group.anyPlan });
    if (verdict.kind === 'same' && verdict.failed === fails) counts.matched++;
    else if (verdict.kind === 'refused' && group.mayRefuse) counts.refused++;
    else misses.push(`${sql}${params ? ` with [${params.join()}]` : ''}\n  ${explain(verdict)}`);
  }
  const figures = { ...counts, failed: misses.length };
  return { group: group.name, figures, misses, passed: misses.length === 0 };
}

function runsOf({ statements, writes }: Group): Statement[] {
  return statements.flatMap((each) => {
    const statement = typeof each === 'string' ? { sql: each } : each;
    return writes || statement.params ? [statement] : [statement, { ...statement, params: [] }];
  });
}

function explain(verdict: Verdict): string {
  switch (verdict.kind) {
    case 'same':
      return `it unexpectedly ${verdict.failed ? 'fails' : 'succeeds'} on the plain database too`;
    case 'refused':
      return verdict.message;
    case 'different':
      return verdict.explanation;
  }
}
