import type { RuleReading } from '@shardloom/spi';
import type { Rule } from './schema.ts';

export type Reading = RuleReading<Rule>;
