import type { SecureContext } from 'node:tls';
import { SqlError } from '@shardloom/spi';
import type { Settings } from '@shardloom/spi';
import { fromServer, opening } from '../wire/codes.ts';
import { ProtocolViolation } from '../wire/message.ts';
import type { Message } from '../wire/message.ts';
import type { Channel } from './channel.ts';

export interface Startup {
  readonly kind: 'startup';
  readonly user: string;
  readonly database: string;
  readonly settings: Settings;
}

export type Greeting = Startup | { readonly kind: 'cancel'; readonly key: Buffer };

/** Settles encryption, and reads the packet that says what the client has come for. */
export async function readGreeting(
  channel: Channel,
  tls: SecureContext | undefined,
): Promise<Greeting> {
  const askable = new Set<number>([opening.tls, opening.gssEncryption]);
  for (;;) {
    const packet = await channel.next();
    const code = packet.int32();
    if (code === opening.cancel) return { kind: 'cancel', key: packet.rest() };
    if (!askable.delete(code)) return readStartup(channel, packet, code);
    packet.end();
    if (code === opening.tls && tls !== undefined) {
      askable.clear();
      channel.startTls(tls);
    } else {
      channel.declineEncryption();
    }
  }
}

function readStartup(channel: Channel, packet: Message, version: number): Startup {
  const [major, minor] = [version >>> 16, version & 0xffff];
  if (major !== 3) {
    const message = `unsupported frontend protocol ${major}.${minor}: server supports 3.0 to 3.0`;
    throw new SqlError({ code: '0A000', message });
  }
  channel.started();

  const parameters = new Map<string, string>();
  const extensions: string[] = [];
  for (let name = packet.string(); name !== ''; name = packet.string()) {
    const value = packet.string();
    if (name.startsWith('_pq_.')) extensions.push(name);
    else parameters.set(name.toLowerCase(), value);
  }
  packet.end();
  if (minor > 0 || extensions.length > 0) {
    const { out } = channel;
    out.begin(fromServer.negotiateProtocolVersion).int32(opening.protocol3);
    out.int32(extensions.length);
    for (const name of extensions) out.string(name);
    out.end();
  }

  const take = (name: string): string => {
    const value = parameters.get(name) ?? '';
    parameters.delete(name);
    return value;
  };
  const user = take('user');
  const database = take('database') || user;
  if (user === '') {
    const message = 'no PostgreSQL user name specified in startup packet';
    throw new SqlError({ code: '28000', message });
  }
  if (!/^(?:false|off|no|0|)$/i.test(take('replication'))) {
    const message = 'Shardloom does not serve replication connections';
    throw new SqlError({ code: '0A000', message, hint: 'Connect to a data source directly.' });
  }
  const options = readOptions(take('options'));
  return { kind: 'startup', user, database, settings: new Map([...options, ...parameters]) };
}

/** `options` is a command line, in which a backslash makes the next character ordinary. */
function readOptions(line: string): Map<string, string> {
  const words = (line.match(/(?:\\.|[^\s\\])+/gs) ?? []).map((word) =>
    word.replace(/\\(.)/gs, '$1'),
  );
  const settings = new Map<string, string>();
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const option = word === '-c' ? word + (words.shift() ?? '') : word;
    const [, name, value] = /^-[c-]([^=]+)=(.*)$/s.exec(option) ?? [];
    if (name === undefined || value === undefined) {
      throw new ProtocolViolation(`invalid startup option "${option}": expected -c name=value`);
    }
    settings.set(name.toLowerCase().replaceAll('-', '_'), value);
  }
  return settings;
}
