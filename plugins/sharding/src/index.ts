import { definePlugin, nameLists, type Plugin } from '@shardloom/spi';
import { builtInAlgorithms } from './algorithms/index.ts';
import { builtInAuditors } from './auditors.ts';
import { createDecorators } from './decorators.ts';
import { statements, strands } from './distsql/index.ts';
import { builtInGenerators } from './generators/index.ts';
import { expandNames } from './inline/index.ts';

export { shardingAlgorithms } from './algorithms/index.ts';
export type * from './algorithms/algorithm.ts';
export { shardingAuditors } from './auditors.ts';
export type { Audit, ShardingAuditor, ShardingAuditorType } from './auditors.ts';
export { keyGenerators } from './generators/index.ts';
export type * from './generators/generator.ts';
export type { Configurable, Props } from '@shardloom/spi';

const sharding: Plugin = definePlugin({
  name: 'sharding',
  spi: 1,
  statements,
  feature: { tag: 'SHARDING', priority: -10, create: createDecorators, strands },
  services: [
    ...builtInAlgorithms,
    ...builtInGenerators,
    ...builtInAuditors,
    nameLists.provide('INLINE', expandNames),
  ],
});

export default sharding;
