import { randomBytes } from 'node:crypto';
import { ConfigError, SqlError } from '@shardloom/spi';
import type { User } from '@shardloom/spi';
import { authentication, fromClient, fromServer } from '../wire/codes.ts';
import { ProtocolViolation } from '../wire/message.ts';
import type { Message } from '../wire/message.ts';
import {
  hmac,
  md5Response,
  sameSecret,
  scramAttribute,
  scramKeys,
  scramMechanism,
  scramNonce,
  scramProofs,
} from '../wire/passwords.ts';
import type { ScramKeys } from '../wire/passwords.ts';
import type { Channel } from './channel.ts';

const methods = ['SCRAM_SHA256', 'MD5', 'PASSWORD'] as const;
type Method = (typeof methods)[number];

const iterations = 4096;

/** Checks passwords. An unknown user goes through the same steps as a known one, and then fails. */
export class Authenticator {
  readonly #secret = randomBytes(32);
  readonly #keys = new Map<string, Promise<ScramKeys>>();
  readonly #decoy: Pick<User, 'name' | 'password'> = { name: '', password: scramNonce() };
  readonly #decoyMethod: Method;

  constructor(users: readonly User[]) {
    this.#decoyMethod = users.map(methodOf)[0] ?? 'SCRAM_SHA256';
  }

  async authenticate(channel: Channel, name: string, user: User | undefined): Promise<User> {
    const method = user === undefined ? this.#decoyMethod : methodOf(user);
    const accepted = await this.#check(channel, method, name, user ?? this.#decoy);
    if (!accepted || user === undefined) {
      const message = `password authentication failed for user "${name}"`;
      throw new SqlError({ code: '28P01', message });
    }
    channel.out.begin(fromServer.authentication).int32(authentication.ok).end();
    return user;
  }

  async #check(
    channel: Channel,
    method: Method,
    name: string,
    account: Pick<User, 'name' | 'password'>,
  ): Promise<boolean> {
    switch (method) {
      case 'PASSWORD': {
        const reply = await ask(channel, authentication.cleartext, Buffer.alloc(0));
        return sameSecret(reply.string(), account.password);
      }
      case 'MD5': {
        const salt = randomBytes(4);
        const reply = await ask(channel, authentication.md5, salt);
        return sameSecret(reply.string(), md5Response(name, account.password, salt));
      }
      case 'SCRAM_SHA256':
        return scram(channel, this.#saltOf(name), await this.#keysOf(account));
    }
  }

  /** Steady for any name, so that asking twice does not tell real users from others. */
  #saltOf(name: string): Buffer {
    return hmac(this.#secret, name).subarray(0, 16);
  }

  #keysOf({ name, password }: Pick<User, 'name' | 'password'>): Promise<ScramKeys> {
    const key = `${name}\0${password}`;
    const keys = this.#keys.get(key) ?? scramKeys(password, this.#saltOf(name), iterations);
    this.#keys.set(key, keys);
    return keys;
  }
}

function methodOf({ name, authentication: type = 'SCRAM_SHA256' }: User): Method {
  const method = methods.find((known) => known === type.toUpperCase());
  if (method !== undefined) return method;
  throw new ConfigError(
    `user "${name}" has the authenticator type "${type}", but the PostgreSQL protocol has only ${methods.join(', ')}`,
  );
}

async function scram(channel: Channel, salt: Buffer, keys: ScramKeys): Promise<boolean> {
  const choice = await ask(channel, authentication.sasl, Buffer.from(`${scramMechanism}\0\0`));
  if (choice.string() !== scramMechanism) {
    throw new ProtocolViolation('client selected an invalid SASL authentication mechanism');
  }
  // The header says whether the client could bind to the TLS channel, which is not on offer.
  const [, header, first] = /^([ny],,)(n=.*)$/s.exec(choice.value()?.toString() ?? '') ?? [];
  if (header === undefined || first === undefined) {
    throw new ProtocolViolation('malformed SCRAM message');
  }

  const nonce = scramAttribute(first, 'r') + scramNonce();
  const challenge = `r=${nonce},s=${salt.toString('base64')},i=${iterations}`;
  const reply = await ask(channel, authentication.saslContinue, Buffer.from(challenge));
  const response = reply.rest().toString();
  if (scramAttribute(response, 'c') !== btoa(header) || scramAttribute(response, 'r') !== nonce) {
    throw new ProtocolViolation('the SCRAM response does not match the challenge');
  }

  const final = response.slice(0, response.lastIndexOf(',p='));
  const proofs = scramProofs(keys, [first, challenge, final]);
  if (!sameSecret(scramAttribute(response, 'p'), proofs.client)) return false;
  tell(channel, authentication.saslFinal, Buffer.from(`v=${proofs.server}`));
  return true;
}

function tell(channel: Channel, step: number, data: Buffer): void {
  channel.out.begin(fromServer.authentication).int32(step).bytes(data).end();
}

async function ask(channel: Channel, step: number, data: Buffer): Promise<Message> {
  tell(channel, step, data);
  channel.flush();
  const reply = await channel.next();
  if (reply.type === fromClient.password) return reply;
  throw new ProtocolViolation(`expected password response, got message type ${reply.type}`);
}
