import type { Logger, User } from '@shardloom/spi';
import { ConfigError } from '@shardloom/spi';

// What a run with no listening socket assumes.

/** Whoever has the configuration has the data sources' passwords, and so needs no account. */
export const owner: User = {
  name: 'shardloom',
  host: '%',
  password: '',
  admin: true,
  authentication: undefined,
  databases: undefined,
};

/** Standard output belongs to the program. */
export const quiet: Logger = {
  info: () => undefined,
  warn: () => undefined,
  error: (_, message) => console.error(message),
};

/** `option` is how the caller names a database. */
export function chooseDatabase(
  names: readonly string[],
  wanted: string | undefined,
  option: string,
): string {
  const chosen = wanted ?? (names.length === 1 ? names[0] : undefined);
  if (chosen !== undefined && names.includes(chosen)) return chosen;
  if (names.length === 0) throw new ConfigError('no database is defined');
  const choices = `choose one of ${names.join(', ')}`;
  throw new ConfigError(
    chosen === undefined
      ? `${choices} with ${option}`
      : `there is no database "${chosen}"; ${choices}`,
  );
}
