import type { Duplex } from 'node:stream';
import type { Activity, Breach, Client, Diagnostic, FrontEndHost, Session } from '@shardloom/spi';
import { writeError, writeNotice } from '../wire/diagnostics.ts';
import type { Authenticator } from './authentication.ts';
import type { CancelKeys } from './cancel-keys.ts';
import { Channel } from './channel.ts';
import { Conversation } from './conversation.ts';
import { breached, diagnose, shuttingDown, tlsNeeded } from './faults.ts';
import { readGreeting } from './greeting.ts';

/** What all the clients of one front end share. */
export interface Shared {
  readonly host: FrontEndHost;
  readonly authenticator: Authenticator;
  readonly cancelKeys: CancelKeys;
}

/** One connection from its first byte to its last. */
export class ClientConnection implements Client {
  readonly closed: Promise<void>;
  readonly #channel: Channel;
  #opening: Promise<Session> | undefined;
  #session: Session | undefined;
  #conversation: Conversation | undefined;
  #cancelKey: Buffer | undefined;

  constructor(
    private readonly shared: Shared,
    socket: Duplex,
    address: string,
    private readonly activity: Activity,
  ) {
    this.#channel = new Channel(socket);
    // Cleaning up does not wait for the conversation, which may be stuck in a statement.
    this.closed = this.#channel.ended.then(() => this.#cleanUp());
    this.#serve(address).then(
      () => this.#channel.close(),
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
    this.#session?.cancel();
  }

  drain(): void {
    if (this.#conversation?.idle === false) this.#conversation.draining = true;
    else this.#dismiss(shuttingDown());
  }

  async #serve(address: string): Promise<void> {
    const { host, authenticator, cancelKeys } = this.shared;
    const channel = this.#channel;
    const greeting = await readGreeting(channel, host.tls);
    if (greeting.kind === 'cancel') {
      await cancelKeys.use(greeting.key);
      return;
    }
    if (host.tlsRequired && !channel.secure) throw tlsNeeded();
    const { user: name, database, settings } = greeting;
    const user = await authenticator.authenticate(channel, name, host.findUser(name, address));

    channel.checkOpen();
    this.activity.enter('finishing');
    this.#cancelKey = cancelKeys.issue(user, () => this.cancel());
    const client = { id: this.#cancelKey.readInt32BE(), address };
    const onNotice = (notice: Diagnostic): void => {
      if (this.#conversation === undefined) writeNotice(channel.out, notice);
      else this.#conversation.notify(notice);
    };
    this.#opening = host.openSession({ database, user, settings, onNotice, client });
    const session = (this.#session = await this.#opening);

    channel.checkOpen();
    channel.allowMessages(host.limits.packetBytes);
    this.#conversation = new Conversation(channel, session, this.activity, host, (id) =>
      cancelKeys.cancelFor(user, id),
    );
    await this.#conversation.run(this.#cancelKey);
  }

  #dismiss(error: unknown): void {
    if (!this.#channel.open) return;
    writeError(this.#channel.out, 'FATAL', diagnose(error, this.shared.host.logger));
    this.#channel.close();
  }

  async #cleanUp(): Promise<void> {
    if (this.#cancelKey !== undefined) this.shared.cancelKeys.revoke(this.#cancelKey);
    this.#conversation?.dispose();
    const session = await this.#opening?.catch(() => undefined);
    await session?.close();
    await this.#channel.closed;
  }
}
