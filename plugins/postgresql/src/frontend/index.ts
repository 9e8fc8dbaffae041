import type { FrontEnd } from '@shardloom/spi';
import { Authenticator } from './authentication.ts';
import { CancelKeys } from './cancel-keys.ts';
import { ClientConnection } from './client.ts';

export const frontEnd: FrontEnd = {
  start(host) {
    const authenticator = new Authenticator(host.users);
    const shared = { host, authenticator, cancelKeys: new CancelKeys(host.siblings) };
    return (socket, address, activity) => new ClientConnection(shared, socket, address, activity);
  },
};
