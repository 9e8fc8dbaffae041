import { messages, type PGlite } from '@electric-sql/pglite';
import { setDefault } from './internals.ts';
import { errorResponse, message, readyForQuery, startupParameters } from './messages.ts';

const announced = [
  'application_name',
  'client_encoding',
  'DateStyle',
  'default_transaction_read_only',
  'in_hot_standby',
  'integer_datetimes',
  'IntervalStyle',
  'is_superuser',
  'server_encoding',
  'server_version',
  'session_authorization',
  'standard_conforming_strings',
  'TimeZone',
];

/**
 * Makes PGlite's one endless session look like a new one at each login. PGlite takes a startup
 * packet but ignores the settings in it, so the answer is put together here.
 */
export class Logins {
  /** The defaults that the last login replaced. */
  readonly #originals = new Map<string, string>();

  constructor(private readonly database: PGlite) {}

  async answer(packet: Buffer): Promise<Buffer> {
    const defaults = startupParameters(packet);
    // PGlite has no default for this, so RESET would leave the last client's choice in force.
    defaults.set('session_authorization', defaults.get('user') ?? 'postgres');
    defaults.delete('user');
    defaults.delete('database');
    await this.#reset();
    try {
      for (const [name, value] of defaults) await this.#applyDefault(name, value);
    } catch (error) {
      if (!(error instanceof messages.DatabaseError)) throw error;
      return errorResponse('FATAL', error.code ?? '22023', error.message);
    }
    const { rows } = await this.database.query<{ name: string; value: string }>(
      'SELECT name, pg_catalog.current_setting(name) AS value FROM pg_catalog.unnest($1::text[]) name',
      [announced],
    );
    return Buffer.concat([
      message('R', Buffer.alloc(4)),
      ...rows.map(({ name, value }) => message('S', `${name}\0${value}\0`)),
      readyForQuery,
    ]);
  }

  async #reset(): Promise<void> {
    // After an error, the server may still be skipping messages up to a Sync.
    await this.database.execProtocolRaw(message('S'));
    await this.database.exec('ROLLBACK');
    await this.database.exec('DISCARD ALL');
    this.#originals.delete('session_authorization');
    for (const [name, value] of this.#originals) await setDefault(this.database, name, value);
    this.#originals.clear();
  }

  async #applyDefault(name: string, value: string): Promise<void> {
    // Setting it for one statement has the server check it, where an error can still be caught.
    const { rows } = await this.database.query<{ original: string | null }>(
      'SELECT pg_catalog.current_setting($1, true) AS original, pg_catalog.set_config($1, $2, true)',
      [name, value],
    );
    this.#originals.set(name, rows[0]?.original ?? '');
    await setDefault(this.database, name, value);
  }
}
