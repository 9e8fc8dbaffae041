import { required } from '@shardloom/spi';
import type { FrontEndHost, Settings } from '@shardloom/spi';
import {
  charsetOfCollation,
  decodeText,
  isSupportedCharset,
  nameOfCollation,
} from '../wire/charsets.ts';
import { capability } from '../wire/codes.ts';
import { isSslRequest, readHandshakeResponse, writeGreeting } from '../wire/handshake.ts';
import type { Credentials, Greeting, HandshakeResponse } from '../wire/handshake.ts';
import type { Channel } from './channel.ts';
import { fault } from './faults.ts';
import { isMariadb, settingFlags } from './server-facts.ts';

const alwaysOffered =
  capability.foundRows |
  capability.longFlag |
  capability.connectWithDb |
  capability.localFiles |
  capability.ignoreSpace |
  capability.protocol41 |
  capability.interactive |
  capability.ignoreSigpipe |
  capability.transactions |
  capability.secureConnection |
  capability.multiStatements |
  capability.multiResults |
  capability.psMultiResults |
  capability.pluginAuth |
  capability.connectAttributes |
  capability.longAuthData |
  capability.sessionTrack |
  capability.deprecateEof;

/** From here up, collation ids are MariaDB's own. */
const firstOfMariadb = 512;

/** What a client asks for when it logs in or changes its user. */
export interface Application {
  readonly name: string;
  readonly database: string | undefined;
  readonly settings: Settings;
}

/** Speaks as the home server does, so that the client picks the features which that one has. */
export async function greet(
  channel: Channel,
  { serverSettings: server, tls, tlsRequired }: FrontEndHost,
  own: Pick<Greeting, 'connectionId' | 'nonce' | 'plugin'>,
): Promise<HandshakeResponse> {
  const capabilities =
    alwaysOffered | (tls ? capability.ssl : 0) | (isMariadb(server) ? 0 : capability.longPassword);
  writeGreeting(channel.out, {
    ...own,
    version: required(server.get('handshake_version'), "the server's version"),
    capabilities,
    collation: serverCollation(server),
    status: settingFlags(new Map(), server),
  });
  let packet = await channel.exchange();
  if (isSslRequest(packet)) {
    if (tls === undefined) throw fault('badHandshake', 'Bad handshake: TLS is not configured');
    channel.startTls(tls);
    packet = await channel.next();
  }
  if (tlsRequired && !channel.secure)
    throw fault(
      'tlsNeeded',
      'Connections using insecure transport are prohibited; connect with TLS',
    );
  return readHandshakeResponse(packet, capabilities);
}

export function readApplication(
  { user, database }: Credentials,
  { collation, capabilities }: Pick<HandshakeResponse, 'collation' | 'capabilities'>,
  server: Settings,
): Application {
  const id = isKnown(collation, server) ? collation : serverCollation(server);
  const charset = charsetOfCollation(id) ?? 'utf8mb4';
  if (!isSupportedCharset(charset)) {
    const message = `Shardloom cannot read the client character set '${charset}'. Use utf8mb4.`;
    throw fault('unknownCharset', message);
  }
  const settings = new Map([
    ['character_set_client', `'${charset}'`],
    ['character_set_results', `'${charset}'`],
  ]);
  const name = nameOfCollation(id);
  if (name !== undefined) settings.set('collation_connection', `'${name}'`);
  if (capabilities & capability.foundRows) settings.set('found_rows', '1');
  if (capabilities & capability.ignoreSpace) settings.set('ignore_space', '1');
  return {
    name: decodeText(user, charset, false),
    database: database && decodeText(database, charset, false),
    settings,
  };
}

function serverCollation(server: Settings): number {
  return Number(server.get('collation_server_id'));
}

/** Each flavour has collations that the other lacks, and MySQL's clients ask for one by default. */
function isKnown(collation: number, server: Settings): boolean {
  const name = nameOfCollation(collation);
  if (name === undefined) return false;
  return isMariadb(server) ? !/_0900_|^gb18030_|_tolower_/.test(name) : collation < firstOfMariadb;
}
