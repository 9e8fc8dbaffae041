import { z } from 'zod';

const name = z.string().trim().min(1);
const members = {
  writeDataSourceName: name.optional(),
  readDataSourceNames: z.array(name).nullish(),
};

const group = z.strictObject({
  ...members,
  transactionalReadQueryStrategy: z.enum(['PRIMARY', 'FIXED', 'DYNAMIC']).optional(),
  loadBalancerName: name.optional(),
  maxReplicaLagMilliseconds: z.number().int().min(0).optional(),
  disabledDataSourceNames: z.array(name).nullish(),
  // ShardingSphere 5.2 and 5.3.
  staticStrategy: z.strictObject(members).optional(),
  dynamicStrategy: z.unknown().optional(),
  autoAwareDataSourceName: z.unknown().optional(),
  // ShardingSphere 5.1.
  type: name.optional(),
  props: z.record(z.string(), z.string()).nullish(),
});

const balancer = z.strictObject({ type: name, props: z.record(z.string(), z.string()).nullish() });

export const ruleSchema = z.strictObject({
  dataSourceGroups: z.record(name, group).nullish(),
  dataSources: z.record(name, group).nullish(),
  loadBalancers: z.record(name, balancer).nullish(),
});

export type Rule = z.infer<typeof ruleSchema>;
export type GroupRule = z.infer<typeof group>;
export type Strategy = NonNullable<GroupRule['transactionalReadQueryStrategy']>;
