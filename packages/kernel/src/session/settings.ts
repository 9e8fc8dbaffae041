import type { Lease, Settings } from '@shardloom/spi';
import type { Database } from '../database.ts';

export interface SettingsState {
  /** In force now. */
  readonly current: Settings;
  /** What will stay after a commit: `current` without what SET LOCAL did. */
  readonly durable: Settings;
}

/**
 * The settings that a client has changed. The home server checks and spells each value; the lease
 * then replays them onto whichever connections the client borrows.
 */
export class SessionSettings {
  /** What the plan cache needs to know of them. */
  planKey = '';
  searchPath: string | undefined;
  state: SettingsState;

  private constructor(
    private readonly database: Database,
    private readonly lease: Lease,
    private readonly initial: Settings,
  ) {
    this.state = { current: initial, durable: initial };
    this.restore(this.state);
  }

  static async open(
    database: Database,
    lease: Lease,
    greeting: Settings,
  ): Promise<SessionSettings> {
    const key = JSON.stringify([...greeting]);
    let initial = database.greetings.get(key);
    if (!initial) {
      lease.settings = greeting;
      await lease.connect([database.home]);
      initial = await read(database, lease, [...greeting.keys()]);
      lease.noteSettings(database.home, initial);
      lease.release();
      database.greetings.set(key, initial);
    }
    return new SessionSettings(database, lease, initial);
  }

  restore(state: SettingsState): void {
    this.state = state;
    this.lease.settings = state.current;
    this.searchPath = state.current.get(this.database.dialect.settings.searchPathName);
    this.planKey = this.searchPath === undefined ? '' : `\0${JSON.stringify(this.searchPath)}`;
  }

  /** Records what a statement has just set on the home connection. */
  async noteSet(names: readonly string[], local: boolean): Promise<void> {
    const { database, lease } = this;
    const values = await read(database, lease, names);
    this.update((settings) => new Map([...settings, ...values]), local);
    lease.noteSettings(database.home, this.state.current);
  }

  /** Returns settings to what the greeting made them, which the server knows nothing of. */
  reset(isReset: (name: string) => boolean, local: boolean): void {
    this.update((settings) => {
      const kept = [...settings].filter(([name]) => !isReset(name));
      return kept.length === 0 && [...this.initial.keys()].every(isReset)
        ? this.initial
        : new Map([...this.initial, ...kept]);
    }, local);
  }

  private update(change: (settings: Settings) => Settings, local: boolean): void {
    const { current, durable } = this.state;
    if (local && !this.lease.enlistment) return;
    const next = change(current);
    this.restore({
      current: next,
      durable: local ? durable : durable === current ? next : change(durable),
    });
  }
}

function read(
  { dialect, home }: Database,
  lease: Lease,
  names: readonly string[],
): Promise<Settings> {
  return dialect.settings.read((sql) => lease.query(home, sql), names);
}
