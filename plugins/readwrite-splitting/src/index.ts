import type { Plugin } from '@shardloom/spi';
import { definePlugin } from '@shardloom/spi';
import { builtInBalancers } from './balancers.ts';
import { statements } from './distsql/index.ts';
import { readGroups } from './groups.ts';
import { judge } from './judge.ts';

export { loadBalancers, type Balance, type LoadBalancer } from './balancers.ts';

const readwriteSplitting: Plugin = definePlugin({
  name: 'readwrite-splitting',
  spi: 1,
  statements,
  feature: {
    tag: 'READWRITE_SPLITTING',
    priority: 45,
    detours: (rule, context) => ({ kind: 'replicas', groups: readGroups(rule, context), judge }),
  },
  services: builtInBalancers,
});

export default readwriteSplitting;
