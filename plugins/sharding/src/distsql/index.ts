import { definitionStatements, type AdminStatement } from '@shardloom/spi';
import { referenceStatements } from './references.ts';
import { showStatements } from './show.ts';
import { defaultStatements } from './strategies.ts';
import { tableStatements } from './tables.ts';
import { shape } from './written.ts';

export { strands } from './strands.ts';

export const statements: AdminStatement[] = [
  ...tableStatements,
  ...referenceStatements,
  ...defaultStatements,
  ...definitionStatements(shape, 'shardingAlgorithms', 'SHARDING ALGORITHM'),
  ...definitionStatements(shape, 'keyGenerators', 'SHARDING KEY GENERATOR'),
  ...definitionStatements(shape, 'auditors', 'SHARDING AUDITOR'),
  ...showStatements,
];
