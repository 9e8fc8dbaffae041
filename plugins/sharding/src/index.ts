import { definePlugin, type Plugin } from '@shardloom/spi';
import { builtInAlgorithms } from './algorithms/index.ts';
import { createDecorators } from './decorators.ts';

export { shardingAlgorithms } from './algorithms/index.ts';
export type * from './algorithms/index.ts';

const sharding: Plugin = definePlugin({
  name: 'sharding',
  spi: 1,
  feature: { tag: 'SHARDING', priority: -10, create: createDecorators },
  services: builtInAlgorithms,
});

export default sharding;
