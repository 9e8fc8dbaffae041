import type { Configurable, GeneratedKey } from '@shardloom/spi';

export type KeyGeneratorType = Configurable<KeyGenerator>;

export type KeyGenerator = GeneratedKey['generate'];
