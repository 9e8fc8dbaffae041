import type { Limits, Settings } from '@shardloom/spi';
import { serverStatus } from '../wire/codes.ts';

export function isMariadb(server: Settings): boolean {
  return server.get('flavour') === 'mariadb';
}

export function packetLimit(server: Settings, { packetBytes }: Limits): number {
  return Math.min(packetBytes, Number(server.get('max_allowed_packet') ?? 16 * 1024 * 1024));
}

/** The status flags that follow from settings. Each may be plain text or a literal. */
export function settingFlags(settings: Settings, server: Settings): number {
  const mode = settings.get('sql_mode') ?? server.get('sql_mode') ?? '';
  const autocommit = settings.get('autocommit') ?? server.get('autocommit') ?? '1';
  return (
    (/0|off|false/i.test(autocommit) ? 0 : serverStatus.autocommit) |
    (mode.includes('NO_BACKSLASH_ESCAPES') ? serverStatus.noBackslashEscapes : 0) |
    (mode.includes('ANSI_QUOTES') && isMariadb(server) ? serverStatus.ansiQuotes : 0)
  );
}
