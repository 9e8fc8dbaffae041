import type { Mount } from '@shardloom/spi';
import { SessionAlone } from './alone.ts';
import { openMounts } from './mounts.ts';
import { MountedSession } from './session.ts';

export const mount: Mount = (sources, host) => {
  const mounts = openMounts(sources, host);
  return {
    around: (session) => new MountedSession(mounts, session, false),
    alone: (options) => new MountedSession(mounts, new SessionAlone(host, options), true),
    close: () => mounts.close(),
  };
};
