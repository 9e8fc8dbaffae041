import { generatedFixture, openMysqlOracle, type MysqlFlavour } from '@shardloom/testkit';
import type { Target } from '../conformance/suite.ts';
import type { Deployment } from '../deployment.ts';
import { queryOnce } from '../engines.ts';
import type { Court } from './crashes.ts';

const shared = ['materialization', 'semijoin', 'derived_merge'];
const rewrites: Readonly<Record<MysqlFlavour, readonly string[]>> = {
  mariadb: [
    ...shared,
    'subquery_cache',
    'exists_to_in',
    'split_materialized',
    'condition_pushdown_from_having',
    'condition_pushdown_for_subquery',
    'condition_pushdown_for_derived',
  ],
  mysql: [...shared, 'derived_condition_pushdown', 'hash_set_operations'],
};

/** The collation that is nearest to the other server's default. */
const likeTheOther: Readonly<Record<string, string>> = {
  mariadb: 'utf8mb4_uca1400_nopad_ai_ci',
  mysql: 'utf8mb4_general_ci',
};

/** An oracle whose plain database runs subqueries as they are written. Shardloom is left as it is. */
export function unoptimised(target: Target, flavour: MysqlFlavour, deployment: Deployment): Court {
  const switches = rewrites[flavour].map((name) => `${name}=off`);
  return {
    ...target,
    reference: deployment.reference,
    async open() {
      const oracle = await openMysqlOracle(deployment);
      await oracle.reference.query(`SET optimizer_switch = '${switches.join()}'`);
      return oracle;
    },
  };
}

/** An oracle whose plain database is on the other server of the dialect, which has faults of its own. */
export async function onRival(
  rival: Target,
  { subject }: Deployment,
  seed: number,
  encrypted: boolean,
): Promise<Court> {
  const { engine, server } = rival;
  const reference = await server.createDatabase(
    `rival_${seed}`,
    `COLLATE ${likeTheOther[engine.name]}`,
  );
  await queryOnce(engine, reference, ...generatedFixture(engine.name, seed, encrypted));
  return { ...rival, reference, open: () => openMysqlOracle({ subject, reference }) };
}
