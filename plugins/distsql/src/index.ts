import { definePlugin, type Plugin } from '@shardloom/spi';
import { databaseStatements } from './databases.ts';
import { metadataStatements } from './metadata.ts';
import { nodeStatements } from './nodes.ts';
import { settingStatements } from './settings.ts';
import { storageUnitStatements } from './storage-units.ts';
import { unsupportedStatements } from './unsupported.ts';
import { usageStatement } from './usage.ts';

const distsql: Plugin = definePlugin({
  name: 'distsql',
  spi: 1,
  statements: [
    ...databaseStatements,
    ...storageUnitStatements,
    usageStatement,
    ...metadataStatements,
    ...settingStatements,
    ...nodeStatements,
    ...unsupportedStatements,
  ],
});

export default distsql;
