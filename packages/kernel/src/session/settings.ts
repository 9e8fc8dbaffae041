import type { Lease, Settings, SqlParser } from '@shardloom/spi';
import type { Database } from '../database.ts';
import { connectAny } from '../run/without-home.ts';

export interface SettingsState {
  /** In force now. */
  readonly current: Settings;
  /** What will stay after a commit: `current` without what SET LOCAL did. */
  readonly durable: Settings;
}

/** The settings of a client's greeting, as a server spells them. */
export async function acceptGreeting(
  database: Database,
  lease: Lease,
  sent: Settings,
): Promise<Settings> {
  const { greetings, dialect, executor } = database;
  const key = JSON.stringify([...sent]);
  const known = greetings.get(key);
  if (known) return known;
  const greeting = dialect.settings.greet?.(sent, executor.serverSettings) ?? sent;
  lease.settings = greeting;
  const source = await connectAny({ database, lease });
  const accepted = await dialect.settings.read(
    (sql) => lease.query(source, sql),
    [...greeting.keys()],
  );
  lease.noteSettings(source, accepted);
  lease.release();
  greetings.set(key, accepted);
  return accepted;
}

/**
 * The settings that a client has changed. A server checks and spells each value; the lease then
 * replays them onto whichever connections the client borrows.
 */
export class SessionSettings {
  /** What the plan cache needs to know of them. */
  planKey = '';
  searchPath: string | undefined;
  parser: SqlParser;
  autocommit = true;
  state: SettingsState;
  /** The value of the setting with that role, which is not among the others. */
  lastDrawn = '0';
  /** Which part of the client's statement has set that. */
  private drawnBy: 'none' | 'this' | 'earlier' = 'none';

  constructor(
    public database: Database,
    private readonly lease: Lease,
    readonly initial: Settings,
  ) {
    this.state = { current: initial, durable: initial };
    this.parser = database.parserFor(initial).parser;
    this.restore(this.state);
  }

  restore(state: SettingsState): void {
    const { searchPathName, roles } = this.database.dialect.settings;
    const { current } = (this.state = state);
    const { parser, key } = this.database.parserFor(current);
    this.lease.settings = current;
    this.parser = parser;
    this.autocommit = this.get(roles.autocommit) !== '0';
    this.searchPath = this.get(searchPathName);
    this.planKey =
      key + (this.searchPath === undefined ? '' : `\0${JSON.stringify(this.searchPath)}`);
  }

  get(name: string | undefined): string | undefined {
    return name === undefined ? undefined : this.state.current.get(name);
  }

  /** Gives a setting another value, or its default, until `endOverrides`. */
  override(name: string, value: string | undefined): void {
    const settings = new Map(this.lease.settings);
    if (value === undefined) settings.delete(name);
    else settings.set(name, value);
    this.lease.settings = settings;
  }

  beginStatement(continues = false): void {
    this.drawnBy = continues && this.drawnBy !== 'none' ? 'earlier' : 'none';
    // They were for the statement before it in the batch.
    this.endOverrides();
  }

  noteDrawn(id: bigint): void {
    if (this.drawnBy === 'earlier') return;
    this.lastDrawn = String(id);
    this.drawnBy = 'this';
  }

  endOverrides(): void {
    this.lease.settings = this.state.current;
  }

  /** Records what a statement has just set on one source's connection. */
  async noteSet(dataSource: string, names: readonly string[], local: boolean): Promise<void> {
    const { database, lease } = this;
    const dialect = database.dialect.settings;
    const values = await dialect.read((sql) => lease.query(dataSource, sql), names);
    const overridden =
      lease.settings !== this.state.current && new Map([...lease.settings, ...values]);
    const kept = [...values].filter(([name]) => name !== dialect.roles.lastDrawn);
    this.lastDrawn = values.get(dialect.roles.lastDrawn ?? '') ?? this.lastDrawn;
    if (kept.length > 0) this.update((settings) => new Map([...settings, ...kept]), local);
    lease.noteSettings(dataSource, overridden || this.state.current);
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
