import { messageOf, SqlError, withoutMessage } from '@shardloom/spi';
import type { Breach, Diagnostic, Logger } from '@shardloom/spi';

/** What the client is told. Anything but a `SqlError` is a fault in Shardloom, so it is logged. */
export function diagnose(error: unknown, logger: Logger): Diagnostic {
  if (error instanceof SqlError) return error.diagnostic;
  logger.error(withoutMessage(error), 'internal error');
  return { code: 'XX000', message: messageOf(error) };
}

const breaches: Readonly<Record<Breach, Diagnostic>> = {
  pendingLogins: { code: '53300', message: 'sorry, too many clients are waiting to log in' },
  login: { code: '57014', message: 'canceling authentication due to timeout' },
  idle: { code: '57P05', message: 'terminating connection due to idle-session timeout' },
  idleInTransaction: {
    code: '25P03',
    message: 'terminating connection due to idle-in-transaction timeout',
  },
  stalled: { code: '57014', message: 'terminating connection due to statement timeout' },
};

export function breached(breach: Breach): SqlError {
  return new SqlError(breaches[breach]);
}

/** For an overdue statement. Any other error than its cancellation is news, and stands. */
export function asTimeout(diagnostic: Diagnostic): Diagnostic {
  if (diagnostic.code !== '57014') return diagnostic;
  return { code: '57014', message: 'canceling statement due to statement timeout' };
}

export function tlsNeeded(): SqlError {
  return new SqlError({
    code: '28000',
    message: 'connections without TLS are not allowed',
    hint: 'Connect with sslmode=require, or a stricter mode.',
  });
}

export function shuttingDown(): SqlError {
  return new SqlError({
    code: '57P01',
    message: 'terminating connection because Shardloom is shutting down',
  });
}
