import type { FrontEnd } from '@shardloom/spi';
import { Authenticator } from './authentication.ts';
import { ClientConnection } from './client.ts';
import { Roster } from './roster.ts';

export const frontEnd: FrontEnd = {
  start(host) {
    const shared = {
      host,
      authenticator: new Authenticator(host),
      roster: new Roster(host.siblings),
    };
    return (socket, address, activity) => new ClientConnection(shared, socket, address, activity);
  },
};
