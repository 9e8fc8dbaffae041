import type { BoundStatement, Configurable, Provided } from '@shardloom/spi';
import { defineServiceKind, Refusal } from '@shardloom/spi';

export type ShardingAuditorType = Configurable<ShardingAuditor>;

/**
 * Runs once for a statement's shape and each table that lists it. It objects by a `Refusal`. Of a long
 * INSERT it may see only samples of the rows.
 */
export type ShardingAuditor = (audit: Audit) => void;

export interface Audit {
  readonly statement: BoundStatement;
  readonly table: string;
  /** The statement gives a value, range or hint for a sharding key of any of its tables. */
  readonly conditioned: boolean;
}

export const shardingAuditors = defineServiceKind<ShardingAuditorType>('sharding auditor');

const requireConditions: ShardingAuditor = ({ statement, table, conditioned }) => {
  // An export is meant to read every shard.
  if (conditioned || statement.ast.kind === 'copy') return;
  throw new Refusal(
    `a statement on "${table}" without a sharding condition, which its auditor forbids`,
    'Add a condition on the sharding key.',
  );
};

export const builtInAuditors: Provided[] = [
  shardingAuditors.provide('DML_SHARDING_CONDITIONS', {
    props: [],
    create: () => requireConditions,
  }),
];
