import { generatedFixture, searchQueries, type Compare, type Finding } from '@shardloom/testkit';
import type { Target } from '../conformance/suite.ts';
import { deployOn } from '../deployment.ts';
import { openJudge, type Judge } from '../judge.ts';
import { onRival, unoptimised } from './appeals.ts';
import { openSurviving } from './crashes.ts';
import { encryptionRule, requireNoPlaintext } from './encryption.ts';

export interface GeneratedRun {
  readonly rules: string;
  /** A YAML list of further rules, at any indentation. They must leave every answer as it is. */
  readonly moreRules?: string;
  /** Fixes both the rows and the queries. */
  readonly seed: number;
  readonly count: number;
  /** Encrypts a column, and puts the shards on this server from `startLogging`, to be scanned for plaintext. */
  readonly encryptedOn?: Target['server'] | undefined;
  /** MariaDB for MySQL, or MySQL for MariaDB, to be asked where the answers differ. */
  readonly rival?: Target | undefined;
}

/** Judges generated queries on a deployment of their own. */
export async function* runGenerated(
  target: Target,
  { rules, moreRules = '', seed, count, encryptedOn, rival }: GeneratedRun,
): AsyncGenerator<Finding> {
  const { engine, server } = target;
  const flavour = engine.name;
  const deployment = await deployOn(engine.protocol, [encryptedOn ?? server], {
    rules: rules + indented(moreRules) + (encryptedOn ? encryptionRule(seed) : ''),
    referenceOn: server,
  });
  try {
    const open = (): Promise<Judge> => openJudge(engine.protocol, deployment);
    const { compares, close } = await openSurviving([
      { ...target, reference: deployment.reference, open },
      ...(flavour === 'postgresql' ? [] : [unoptimised(target, flavour, deployment)]),
      ...(rival ? [await onRival(rival, deployment, seed, encryptedOn !== undefined)] : []),
    ]);
    const [compare, ...appeals] = compares as [Compare, ...Compare[]];
    for (const sql of generatedFixture(flavour, seed, encryptedOn !== undefined)) {
      const verdict = await compare(sql, undefined, {});
      if (verdict.kind !== 'same' || verdict.failed)
        throw new Error(`${sql}\n${JSON.stringify(verdict)}`);
    }
    yield* searchQueries({ flavour, seed, count, compare, appeals });
    await close();
    if (encryptedOn) await requireNoPlaintext(engine, deployment);
  } finally {
    await deployment.stop();
  }
}

/** Puts a list's dashes where the layouts have theirs. */
function indented(list: string): string {
  const [, margin = ''] = /^( *)-/m.exec(list) ?? [];
  return list.replace(new RegExp(`^${margin}`, 'gm'), '  ');
}

export function describeFinding({ sql, params, explanation }: Finding): string {
  return `${sql}${params ? ` -- prepared, with ${JSON.stringify(params)}` : ''}\n${explanation ?? ''}`;
}
