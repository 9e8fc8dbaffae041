import type { Plugin } from '@shardloom/spi';
import { definePlugin } from '@shardloom/spi';
import { builtInAlgorithms } from './algorithms.ts';
import { statements } from './distsql.ts';
import { diverter } from './divert.ts';
import { readRule } from './rule.ts';

export { shadowAlgorithms } from './algorithms.ts';
export type { ColumnAlgorithm, HintAlgorithm, Operation, ShadowAlgorithm } from './algorithms.ts';

const shadow: Plugin = definePlugin({
  name: 'shadow',
  spi: 1,
  statements,
  feature: {
    tag: 'SHADOW',
    priority: 55,
    detours(config, context) {
      const rule = readRule(config, context);
      return { kind: 'alternates', noun: 'shadow', groups: rule.groups, divert: diverter(rule) };
    },
  },
  services: builtInAlgorithms,
});

export default shadow;
