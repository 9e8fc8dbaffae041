import type { Plugin } from '@shardloom/spi';
import { definePlugin } from '@shardloom/spi';
import { translateDdl } from './ddl/index.ts';
import { statements, strands } from './distsql/index.ts';
import { builtInEncryptors } from './encryptors/index.ts';
import { disguiseOf, faultsIn, readRule, storedNames } from './rule.ts';
import { translate } from './translate/index.ts';

export { encryptors, type Encryptor, type EncryptorType } from './encryptors/encryptor.ts';

const encrypt: Plugin = definePlugin({
  name: 'encrypt',
  spi: 1,
  statements,
  services: builtInEncryptors,
  feature: {
    tag: 'ENCRYPT',
    priority: 10,
    strands,
    create(config, context) {
      const rules = readRule(config, context);
      const names = [...rules].map(([table, columns]) => {
        const all = columns.flatMap((rule) => [rule.column, ...storedNames(rule)]);
        return [table, all.map((name) => name.toLowerCase())] as const;
      });
      return {
        confidential: new Map(names),
        disguises: [...rules.values()].flat().map(disguiseOf),
        faultsIn: (table) => faultsIn(table, rules),
        translate: (planning) => translate(planning, rules),
        translateCommand: (statement, sql, statementContext) =>
          translateDdl(statement, sql, statementContext, rules),
      };
    },
  },
});

export default encrypt;
