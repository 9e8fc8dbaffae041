import { defineServiceKind, type Provided } from '@shardloom/spi';
import type { ShardingAlgorithmType } from './algorithm.ts';
import { inline } from './inline.ts';
import { mod } from './mod.ts';

export type * from './algorithm.ts';

export const shardingAlgorithms = defineServiceKind<ShardingAlgorithmType>('sharding algorithm');

export const builtInAlgorithms: Provided[] = [
  shardingAlgorithms.provide('INLINE', inline),
  shardingAlgorithms.provide('MOD', mod),
];
