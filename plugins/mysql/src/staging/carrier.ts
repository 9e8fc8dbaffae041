import type { Carrier } from '@shardloom/spi';
import type { Model } from './models.ts';

export interface MysqlCarrier extends Carrier {
  /** Writes a cell as JSON, where a string of it will not do. May throw a `Refusal`. */
  readonly json?: ((cell: string) => string) | undefined;
  /** What can change if no cell is longer than this. */
  readonly fitting?: (length: number) => Partial<Carrier>;
  /** Set where no expression has the type, which then has to be taken from a table. */
  readonly model?: Model | undefined;
}

/** What decides how a client's values are carried. */
export interface Session {
  readonly mariadb: boolean;
  readonly modes: readonly string[];
}

export const asItIs = (sql: string): string => sql;

export function plain(stagedAs: string, more: Partial<MysqlCarrier> = {}): MysqlCarrier {
  return { fetch: asItIs, stagedAs, restore: asItIs, equality: 'exact', hasMin: true, ...more };
}
