import type { Plugin } from '@shardloom/spi';
import { definePlugin } from '@shardloom/spi';
import { builtInMasks } from './algorithms.ts';
import { checkCommand } from './commands.ts';
import { statements } from './distsql.ts';
import { faultsIn, readRule } from './rule.ts';
import { translate } from './translate.ts';

export { maskAlgorithms, type Mask, type MaskType } from './algorithms.ts';

const mask: Plugin = definePlugin({
  name: 'mask',
  spi: 1,
  statements,
  services: builtInMasks,
  feature: {
    tag: 'MASK',
    priority: 30,
    create(config, context) {
      const rules = readRule(config, context);
      return {
        confidential: new Map([...rules].map(([table, masks]) => [table, [...masks.keys()]])),
        faultsIn: (table) => faultsIn(table, rules),
        translate: (planning) => translate(planning, rules),
        translateCommand: (statement, _, statementContext) =>
          checkCommand(statement, statementContext, rules),
      };
    },
  },
});

export default mask;
