import { messageOf, SqlError } from '@shardloom/spi';
import type { Diagnostic, Logger } from '@shardloom/spi';

/** What the client is told. Anything but a `SqlError` is a fault in Shardloom, so it is logged. */
export function diagnose(error: unknown, logger: Logger): Diagnostic {
  if (error instanceof SqlError) return error.diagnostic;
  logger.error({ err: error }, 'internal error');
  return { code: 'XX000', message: messageOf(error) };
}

export function shuttingDown(): SqlError {
  return new SqlError({
    code: '57P01',
    message: 'terminating connection because Shardloom is shutting down',
  });
}
