import { messageOf, SqlError } from '@shardloom/spi';
import type { Settings } from '@shardloom/spi';
import { authentication, fromClient, fromServer, opening, untyped } from '../wire/codes.ts';
import type { Message } from '../wire/message.ts';
import {
  md5Response,
  sameSecret,
  scramAttribute,
  scramKeys,
  scramMechanism,
  scramNonce,
  scramProofs,
} from '../wire/passwords.ts';
import type { Writer } from '../wire/writer.ts';
import type { Link } from './link.ts';

export interface Login {
  readonly user: string;
  readonly password?: string | undefined;
  readonly database: string;
  /** The values that the connection's settings reset to. */
  readonly defaults?: Settings | undefined;
}

/** What the server says of itself after a login. */
export interface Welcome {
  readonly settings: Settings;
  readonly cancelKey: Buffer;
}

/** Names that mean something other than a setting in a startup packet. */
const notSettings = /^(?:user|database|options|replication|_pq_\..*|)$/is;
/** Hashing cannot be stopped once begun, so a server may not ask for any amount of it. */
const maxIterations = 10_000_000;

export function logIn(link: Link, login: Login): Promise<Welcome> {
  const settings = new Map<string, string>();
  const authenticator = new Authenticator(link, login);
  let cancelKey: Buffer = Buffer.alloc(0);
  return new Promise((resolve, reject) => {
    link.submit({
      send: (out) => writeStartup(out, login),
      receive(message) {
        if (message.type === fromServer.authentication) authenticator.answer(message);
        if (message.type === fromServer.backendKeyData) cancelKey = Buffer.from(message.rest());
        if (message.type === fromServer.parameterStatus) {
          settings.set(message.prose().toLowerCase(), message.prose());
        }
      },
      finish(error) {
        if (error === undefined && authenticator.satisfied) resolve({ settings, cancelKey });
        else reject(error ?? refused('the server did not prove that it knows the password'));
      },
    });
  });
}

function writeStartup(out: Writer, { user, database, defaults }: Login): void {
  const parameters = new Map(defaults);
  for (const name of parameters.keys()) {
    if (notSettings.test(name)) {
      const message = `unrecognized configuration parameter "${name}"`;
      throw new SqlError({ code: '42704', message });
    }
  }
  // Shardloom reads and writes SQL on these two assumptions.
  parameters.set('client_encoding', 'UTF8').set('standard_conforming_strings', 'on');
  parameters.set('user', user).set('database', database);
  out.begin(untyped).int32(opening.protocol3);
  for (const [name, value] of parameters) out.string(name).string(value);
  out.byte(0).end();
}

class Authenticator {
  /** False from the start of SCRAM until the server's signature has been checked. */
  satisfied = true;
  readonly #nonce = scramNonce();
  /** The user is named by the startup packet, and PostgreSQL ignores the name here. */
  readonly #first = `n=,r=${this.#nonce}`;
  #serverProof: string | undefined;

  constructor(
    private readonly link: Link,
    private readonly login: Login,
  ) {}

  answer(message: Message): void {
    const method = message.int32();
    switch (method) {
      case authentication.ok:
        break;
      case authentication.cleartext:
        this.#reply().string(this.#password()).end();
        break;
      case authentication.md5: {
        const response = md5Response(this.login.user, this.#password(), message.bytes(4));
        this.#reply().string(response).end();
        break;
      }
      case authentication.sasl: {
        this.satisfied = false;
        const first = Buffer.from(`n,,${this.#first}`);
        this.#reply().string(scramMechanism).value(first).end();
        break;
      }
      case authentication.saslContinue:
        this.#prove(message.rest().toString()).catch((error: unknown) => {
          this.link.destroy(error instanceof SqlError ? error : refused(messageOf(error)));
        });
        break;
      case authentication.saslFinal: {
        const proof = scramAttribute(message.rest().toString(), 'v');
        this.satisfied = this.#serverProof !== undefined && sameSecret(proof, this.#serverProof);
        break;
      }
      default:
        throw refused(`the server asks for an unsupported kind of authentication (${method})`);
    }
  }

  async #prove(challenge: string): Promise<void> {
    const nonce = scramAttribute(challenge, 'r');
    const salt = Buffer.from(scramAttribute(challenge, 's'), 'base64');
    const iterations = Number(scramAttribute(challenge, 'i'));
    if (!nonce.startsWith(this.#nonce)) throw refused('the server changed the SCRAM nonce');
    if (iterations > maxIterations) {
      throw refused(`the server asks for more than ${maxIterations} SCRAM iterations`);
    }
    const keys = await scramKeys(this.#password(), salt, iterations);
    const final = `c=${btoa('n,,')},r=${nonce}`;
    const proofs = scramProofs(keys, [this.#first, challenge, final]);
    this.#serverProof = proofs.server;
    const response = Buffer.from(`${final},p=${proofs.client}`);
    this.#reply().bytes(response).end();
  }

  #reply(): Writer {
    this.link.flushSoon();
    return this.link.out.begin(fromClient.password);
  }

  #password(): string {
    const { user, password } = this.login;
    if (password === undefined) throw refused(`user "${user}" needs a password, and none is given`);
    return password;
  }
}

function refused(message: string): SqlError {
  return new SqlError({ code: '28000', message });
}
