import type { CatalogStage } from '@shardloom/spi';
import { build } from './catalog.ts';
import { planCommand } from './commands/plan-command.ts';
import { missingShells } from './shells.ts';

export const catalogStage: CatalogStage = { build, missingShells, planCommand };
