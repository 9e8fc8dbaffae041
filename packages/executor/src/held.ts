import type { Branch, Settings, SettingsDialect } from '@shardloom/spi';
import { allFinished, unknownValue } from '@shardloom/spi';
import type { Pool } from './pool.ts';
import type { Pooled } from './pooled.ts';

/** A connection that one client has borrowed. */
export interface Held extends Branch {
  readonly pool: Pool;
  readonly pooled: Pooled;
  enlisted: boolean;
  mayHaveWritten: boolean;
  /** Its server has been told to begin the transaction, or has been seen inside it. */
  began: boolean;
  /** Its settings changed inside the transaction, so a rollback may change them again. */
  unsettled: boolean;
}

export function noteSettings(held: Held, settings: Settings): void {
  held.pooled.settings = settings;
  held.unsettled ||= held.enlisted;
  held.connection.assume?.(settings);
}

export function unsettle(held: Held, names: readonly string[]): void {
  const unknown = names.map((name) => [name, unknownValue] as const);
  held.pooled.settings = new Map([...held.pooled.settings, ...unknown]);
  held.unsettled ||= held.enlisted;
}

export async function replaySettings(
  held: Held,
  settings: Settings,
  dialect: SettingsDialect,
): Promise<void> {
  const { connection, pooled, pool } = held;
  if (pooled.settings === settings) return;
  const statements = dialect.change(
    (sql) => connection.query(sql),
    pooled.settings,
    settings,
    pool.defaults,
  );
  if (statements.length > 0) {
    // If one of them fails, there is no telling which took effect.
    unsettle(held, [...pooled.settings.keys(), ...settings.keys()]);
    await allFinished(statements);
  }
  pooled.settings = settings;
  connection.assume?.(settings);
}
