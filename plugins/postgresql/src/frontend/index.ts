import type { FrontEnd } from '@shardloom/spi';
import { Authenticator } from './authentication.ts';
import { CancelKeys } from './cancel-keys.ts';
import { ClientConnection } from './client.ts';

export const frontEnd: FrontEnd = {
  start(host) {
    const authenticator = new Authenticator(host.users);
    const shared = { host, authenticator, cancelKeys: new CancelKeys() };
    return (socket, address) => new ClientConnection(shared, socket, address);
  },
};
