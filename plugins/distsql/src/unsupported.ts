import { Refusal, type AdminStatement } from '@shardloom/spi';

const inFiles = 'Set it in global.yaml, and restart.';
const migration = 'Make a table with the new rule, and fill it by INSERT ... SELECT.';
const builtIn = 'Parsing and federation are always on, and have no rule.';
const byDatabase = 'Use EXPORT and IMPORT DATABASE CONFIGURATION.';

/** ShardingSphere has these. They are refused by name, where SQL's grammar would only be puzzled. */
const waysRound: Readonly<Record<string, string>> = {
  'ALTER TRANSACTION RULE': inFiles,
  'SHOW SQL_PARSER RULE': builtIn,
  'ALTER SQL_PARSER RULE': builtIn,
  'SHOW SQL_FEDERATION RULE': builtIn,
  'ALTER SQL_FEDERATION RULE': builtIn,
  'CHECK MIGRATION': migration,
  'START MIGRATION': migration,
  'STOP MIGRATION': migration,
  'MIGRATE TABLE': migration,
  'REGISTER MIGRATION SOURCE': migration,
  'SHOW MIGRATION': migration,
  'EXPORT METADATA': byDatabase,
  'IMPORT METADATA': byDatabase,
  'CONVERT YAML CONFIGURATION': byDatabase,
  'LOCK CLUSTER': 'A change holds back statements by itself.',
  'UNLOCK CLUSTER': 'A change holds back statements by itself.',
  'ENABLE COMPUTE NODE': 'A proxy that runs registers itself.',
};

export const unsupportedStatements: AdminStatement[] = Object.entries(waysRound).map(
  ([keywords, wayRound]) => ({
    keywords,
    read() {
      throw new Refusal(keywords, wayRound);
    },
  }),
);
