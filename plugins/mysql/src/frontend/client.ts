import type { Duplex } from 'node:stream';
import type {
  Activity,
  Breach,
  Client,
  Diagnostic,
  FrontEndHost,
  Session,
  User,
} from '@shardloom/spi';
import { capability, command } from '../wire/codes.ts';
import { readChangeUser } from '../wire/handshake.ts';
import type { Credentials, HandshakeResponse } from '../wire/handshake.ts';
import { newNonce } from '../wire/passwords.ts';
import type { Authenticator } from './authentication.ts';
import { Channel } from './channel.ts';
import { Conversation } from './conversation.ts';
import { breached, diagnose, shuttingDown } from './faults.ts';
import { greet, readApplication } from './greeting.ts';
import type { Application } from './greeting.ts';
import type { Roster } from './roster.ts';
import { packetLimit } from './server-facts.ts';
import { ClientState } from './state.ts';

/** What all the clients of one front end share. */
export interface Shared {
  readonly host: FrontEndHost;
  readonly authenticator: Authenticator;
  readonly roster: Roster;
}

interface Login extends Application {
  readonly user: User;
}

/** One connection from its first byte to its last. Each reset or change of user is a new session. */
export class ClientConnection implements Client {
  readonly closed: Promise<void>;
  readonly #channel: Channel;
  readonly #id: number;
  readonly #nonce = newNonce();
  #session: Promise<Session> | undefined;
  #closing: Promise<void> | undefined;
  #conversation: Conversation | undefined;
  #draining = false;

  constructor(
    private readonly shared: Shared,
    socket: Duplex,
    private readonly address: string,
    private readonly activity: Activity,
  ) {
    const channel = (this.#channel = new Channel(socket));
    this.#id = shared.roster.newId();
    // Cleaning up does not wait for the conversation, which may be stuck in a statement.
    this.closed = channel.ended.then(() => this.#cleanUp());
    this.#serve().then(
      () => channel.close(),
      (error: unknown) => this.#dismiss(error),
    );
  }

  get stalling(): boolean {
    return this.#channel.stalling;
  }

  expel(breach: Breach): void {
    this.#dismiss(breached(breach));
  }

  cancel(): void {
    this.#conversation?.state.session.cancel();
  }

  drain(): void {
    this.#draining = true;
    if (this.#session === undefined || this.#conversation?.idle) this.#dismiss(shuttingDown());
  }

  async #serve(): Promise<void> {
    const { host, authenticator } = this.shared;
    const { plugin } = authenticator;
    const own = { connectionId: this.#id, nonce: this.#nonce, plugin };
    const response = await greet(this.#channel, host, own);
    // A client that prefers another plugin has not answered the challenge, and waits for its own.
    let login = await this.#logIn(response, response, response.plugin === plugin);
    let { capabilities } = response;

    for (;;) {
      const conversation = await this.#open(login, capabilities);
      const { state } = conversation;
      const packet = await conversation.run();
      if (packet === undefined || packet.first === command.quit) return;
      ({ capabilities } = state);
      const { database } = state.session;
      this.activity.enter('finishing');
      await this.#closeSession();
      if (packet.first === command.resetConnection) {
        login = { ...login, database };
      } else {
        this.activity.enter('login');
        const change = readChangeUser(packet, capabilities);
        const options = { capabilities, collation: change.collation ?? response.collation };
        login = await this.#logIn(change, options, false);
      }
    }
  }

  async #logIn(
    credentials: Credentials,
    options: Pick<HandshakeResponse, 'collation' | 'capabilities'>,
    answersGreeting: boolean,
  ): Promise<Login> {
    const { host, authenticator } = this.shared;
    const application = readApplication(credentials, options, host.serverSettings);
    const canSwitch = (options.capabilities & capability.pluginAuth) !== 0;
    const user = await authenticator.authenticate(this.#channel, {
      name: application.name,
      address: this.address,
      nonce: this.#nonce,
      offer: answersGreeting || !canSwitch ? credentials : undefined,
      canSwitch,
    });
    this.activity.enter('finishing');
    return { ...application, user };
  }

  async #open({ user, database, settings }: Login, capabilities: number): Promise<Conversation> {
    const { host, roster } = this.shared;
    const channel = this.#channel;
    channel.checkOpen();
    this.#conversation = undefined;
    const onNotice = (notice: Diagnostic): void =>
      this.#conversation?.state.conditions.raise(notice);
    this.#closing = undefined;
    const client = { id: this.#id, address: this.address };
    this.#session = host.openSession({ database, user, settings, onNotice, client });
    const session = await this.#session;

    channel.checkOpen();
    channel.allowMessages(packetLimit(session.serverSettings, host.limits));
    const identity = { ...client, user };
    const state = new ClientState(channel, session, roster, identity, capabilities);
    roster.members.set(this.#id, {
      user,
      kill: (scope) => (scope === 'query' ? session.cancel() : channel.close()),
    });
    return (this.#conversation = new Conversation(
      state,
      this.activity,
      host,
      () => this.#draining,
    ));
  }

  #dismiss(error: unknown): void {
    if (this.#channel.open) this.#channel.close(diagnose(error, this.shared.host.logger));
  }

  async #closeSession(): Promise<void> {
    this.shared.roster.members.delete(this.#id);
    this.#conversation?.dispose();
    this.#closing ??= this.#session?.then(
      (session) => session.close(),
      () => undefined,
    );
    await this.#closing;
  }

  async #cleanUp(): Promise<void> {
    await this.#closeSession();
    await this.#channel.closed;
  }
}
