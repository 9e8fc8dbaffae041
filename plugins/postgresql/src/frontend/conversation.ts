import { Refusal } from '@shardloom/spi';
import type { Activity, Completion, Diagnostic, FrontEndHost, Session } from '@shardloom/spi';
import { fromClient, fromServer } from '../wire/codes.ts';
import { writeError, writeNotice } from '../wire/diagnostics.ts';
import { ProtocolViolation } from '../wire/message.ts';
import type { Message } from '../wire/message.ts';
import { writeCompletion } from '../wire/results.ts';
import type { CancelClient } from './cancel-call.ts';
import type { Channel } from './channel.ts';
import { Commands } from './commands.ts';
import { asTimeout, diagnose, shuttingDown } from './faults.ts';
import { StatusReporter } from './status.ts';
import { Workspace } from './workspace.ts';

/** Notices cannot be made to wait, so they are dropped for a client that is this far behind. */
const maxNoticeBacklog = 32 * 1024 * 1024;

/** A client after its login: reads messages in turn, and keeps the rules of batches and errors. */
export class Conversation {
  /** Waiting for a new batch, outside a transaction. */
  idle = false;
  /** End at the next idle moment. */
  draining = false;
  readonly #workspace: Workspace;
  readonly #commands: Commands;
  readonly #status: StatusReporter;
  #inBatch = false;
  #skipping = false;

  constructor(
    private readonly channel: Channel,
    private readonly session: Session,
    private readonly activity: Activity,
    private readonly host: Pick<FrontEndHost, 'logger' | 'limits'>,
    cancelClient: CancelClient,
  ) {
    this.#workspace = new Workspace(session, host.limits);
    this.#commands = new Commands(channel, session, this.#workspace, activity, cancelClient);
    this.#status = new StatusReporter(channel.out, session);
  }

  /** Returns when the client says goodbye, and throws what else ends the connection. */
  async run(cancelKey: Buffer): Promise<void> {
    const { channel } = this;
    this.#status.writeSettings();
    channel.out.begin(fromServer.backendKeyData).bytes(cancelKey).end();
    this.#ready();
    this.activity.enter('idle');
    for (;;) {
      const message = channel.poll() ?? (await this.#wait());
      this.idle = false;
      if (message.type === fromClient.terminate) return;
      if (this.#skipping && message.type !== fromClient.sync) continue;

      let completion: Completion | undefined;
      try {
        if (message.type === fromClient.query) completion = await this.#commands.query(message);
        else {
          const pending = this.#dispatch(message);
          if (pending !== undefined) await pending;
        }
      } catch (error) {
        await this.#fail(error);
        this.#skipping = true;
      }

      if (endsBatch(message)) {
        const ending = this.#endBatch(completion);
        if (ending !== undefined) await ending;
      } else if (this.#skipping) {
        // The client may be waiting on a Flush, which is about to be skipped.
        channel.flush();
      }
      const isOutside = !this.#inBatch && this.session.transaction === 'none';
      this.activity.enter(isOutside ? 'idle' : 'idleInTransaction');
      const room = channel.room();
      if (room !== undefined) await room;
    }
  }

  notify(notice: Diagnostic): void {
    if (this.channel.unsentBytes > maxNoticeBacklog) return;
    writeNotice(this.channel.out, notice, this.#commands.source);
    this.channel.flush();
  }

  /** Lets go of suspended results. */
  dispose(): void {
    this.#workspace.closePortals();
  }

  #wait(): Promise<Message> {
    this.idle = !this.#inBatch && this.session.transaction === 'none';
    if (this.idle && this.draining) throw shuttingDown();
    return this.channel.next();
  }

  #dispatch(message: Message): Promise<void> | undefined {
    const commands = this.#commands;
    switch (message.type) {
      case fromClient.flush:
        this.channel.flush();
        return undefined;
      // The client goes on with a COPY until it hears that the statement has failed.
      case fromClient.copyData:
      case fromClient.copyDone:
      case fromClient.copyFail:
      case fromClient.sync:
        return undefined;
    }
    this.#inBatch = true;
    switch (message.type) {
      case fromClient.parse:
        return commands.parse(message);
      case fromClient.execute:
        return commands.execute(message);
      case fromClient.bind:
        commands.bind(message);
        return undefined;
      case fromClient.describe:
        commands.describe(message);
        return undefined;
      case fromClient.close:
        commands.close(message);
        return undefined;
      case fromClient.functionCall:
        throw new Refusal('a fast-path function call', 'Call the function in a SELECT.');
      default:
        throw new ProtocolViolation(`invalid frontend message type ${message.type}`);
    }
  }

  async #fail(error: unknown): Promise<void> {
    this.channel.checkOpen();
    if (error instanceof ProtocolViolation || this.session.broken) throw error;
    const cause = diagnose(error, this.host.logger);
    const told = this.activity.overdue ? asTimeout(cause) : cause;
    this.activity.enter('finishing');
    writeError(this.channel.out, 'ERROR', told, this.#commands.source);
    await this.session.fail();
    this.#workspace.sweep();
  }

  #endBatch(completion: Completion | undefined): Promise<void> | undefined {
    // The batch of a client that has gone must not commit.
    this.channel.checkOpen();
    if (this.session.transaction === 'none') this.#workspace.closePortals();
    const committing = this.session.endBatch();
    if (committing === undefined) {
      this.#ready(completion);
      return undefined;
    }
    this.activity.enter('finishing');
    return committing.then(
      () => this.#ready(completion),
      async (error: unknown) => {
        await this.#fail(error);
        await this.session.endBatch();
        this.#ready();
      },
    );
  }

  #ready(completion?: Completion): void {
    this.#inBatch = this.#skipping = false;
    this.#commands.source = undefined;
    this.#workspace.sweep();
    if (completion !== undefined) writeCompletion(this.channel.out, completion);
    this.#status.writeReady();
    this.channel.flushSoon();
  }
}

function endsBatch({ type }: Message): boolean {
  return type === fromClient.query || type === fromClient.sync || type === fromClient.functionCall;
}
