import type { Configuration } from '@shardloom/config';
import type { Control } from '@shardloom/control';
import type { Kernel } from '@shardloom/kernel';
import type { ProxyOptions } from '@shardloom/proxy';
import type { FrontEnd, Logger } from '@shardloom/spi';
import { ConfigError, frontEnds } from '@shardloom/spi';

export function proxyOptions(
  { kernel, openSession }: Pick<Control<Kernel>, 'kernel' | 'openSession'>,
  { users, props }: Configuration,
  logger: Logger,
): Omit<ProxyOptions, 'host' | 'port'> {
  return {
    frontEnd: frontEndOf(kernel, props.protocol),
    users,
    tls: props.tls,
    limits: props.limits,
    shutdownMs: props.shutdownMs,
    logger,
    serverSettings: () => kernel.serverSettings,
    openSession,
  };
}

/** Rows are relayed as bytes, so clients must speak the protocol that the data sources do. */
function frontEndOf({ services, dialects }: Kernel, asked: string | undefined): FrontEnd {
  const protocol = asked ?? dialects[0] ?? '';
  const frontEnd = services.find(frontEnds, protocol);
  if (frontEnd && dialects.every((dialect) => dialect === protocol.toLowerCase())) return frontEnd;
  throw new ConfigError(
    `proxy-frontend-database-protocol-type: cannot serve ${protocol} clients ` +
      `from ${dialects.join(' and ')} data sources`,
  );
}
