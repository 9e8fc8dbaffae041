import { lookup } from 'node:dns/promises';
import { BlockList, isIP, isIPv6 } from 'node:net';
import { messageOf, type FrontEndHost, type Logger, type User } from '@shardloom/spi';

const anyHost = '%';

/** Host names are resolved here, once, so that a login never waits on DNS. */
export async function userFinder(
  users: readonly User[],
  logger: Logger,
): Promise<FrontEndHost['findUser']> {
  const entries = await Promise.all(
    users
      .toSorted((a, b) => breadth(a.host) - breadth(b.host))
      .map(async (user) => ({
        user,
        name: user.name.toLowerCase(),
        addresses: user.host === anyHost ? undefined : await addressesOf(user, logger),
      })),
  );
  return (name, address) => {
    const wanted = name.toLowerCase();
    return entries.find(
      (entry) =>
        entry.name === wanted && (entry.addresses?.check(address, family(address)) ?? true),
    )?.user;
  };
}

/** An address is more specific than a host name, and a host name than any host. */
function breadth(host: string): number {
  if (isIP(host)) return 0;
  return host === anyHost ? 2 : 1;
}

/** A `BlockList` is just a set that knows every spelling of an address, IPv4-mapped ones too. */
async function addressesOf({ name, host }: User, logger: Logger): Promise<BlockList> {
  const addresses = new BlockList();
  if (host.toLowerCase() === 'localhost') {
    addresses.addSubnet('127.0.0.0', 8);
    addresses.addAddress('::1', 'ipv6');
    return addresses;
  }
  try {
    for (const { address } of await lookup(host, { all: true })) {
      addresses.addAddress(address, family(address));
    }
  } catch (error) {
    const fields = { user: name, host, error: messageOf(error) };
    logger.warn(fields, 'a user cannot log in, because its host does not resolve');
  }
  return addresses;
}

function family(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}
