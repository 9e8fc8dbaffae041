import type { Activity, FrontEndHost } from '@shardloom/spi';
import { command, serverStatus } from '../wire/codes.ts';
import type { Packet } from '../wire/packet.ts';
import { readLongData } from '../wire/statements.ts';
import { acknowledged, writeAnswer, writeFailure } from './answer.ts';
import { Commands } from './commands.ts';
import { asTimeout, diagnose, shuttingDown } from './faults.ts';
import type { ClientState } from './state.ts';

/** One session of a client: takes its commands in turn, each statement as a batch of its own. */
export class Conversation {
  /** Waiting for a command, outside a transaction. */
  idle = false;
  #running = false;
  readonly #commands: Commands;

  constructor(
    readonly state: ClientState,
    private readonly activity: Activity,
    private readonly host: Pick<FrontEndHost, 'logger' | 'limits'>,
    private readonly isDraining: () => boolean,
  ) {
    this.#commands = new Commands(state, host.limits);
  }

  /**
   * Starts with the OK that ends a login. Gives the command that ends the session, or nothing if
   * the connection is to end anyway.
   */
  async run(): Promise<Packet | undefined> {
    const { state, activity } = this;
    const { channel, session } = state;
    const commands = this.#commands;
    writeAnswer(state, acknowledged, 0);
    channel.flushSoon();
    this.#rest();
    // Resets that are pipelined by a client that never reads must not pile up answers.
    await channel.room();
    for (;;) {
      channel.expectCommand();
      const packet = channel.poll() ?? (await this.#wait());
      this.idle = false;
      if (endsSession(packet)) return packet;
      if (this.#takeSilently(packet)) {
        this.#rest();
        continue;
      }

      this.#running = true;
      do {
        state.roster.questions++;
        activity.enter('statement');
        try {
          const { rest } = commands;
          const answer = await (rest === undefined ? commands.run(packet) : commands.resume(rest));
          // The work of a client that has gone must not commit.
          channel.checkOpen();
          activity.enter('finishing');
          const committing = session.endBatch();
          if (committing !== undefined) await committing;
          if (state.leaving || session.broken) commands.rest = undefined;
          writeAnswer(state, answer, commands.rest === undefined ? 0 : serverStatus.moreResults);
        } catch (error) {
          await this.#fail(error);
        }
        channel.flushSoon();
        this.#rest();
        const room = channel.room();
        if (room !== undefined) await room;
        channel.checkOpen();
      } while (commands.rest !== undefined);
      this.#running = false;
      if (state.leaving || session.broken) return undefined;
    }
  }

  /** Stops a statement that is running, and lets go of open cursors. */
  dispose(): void {
    if (this.#running) this.state.session.cancel();
    this.#commands.statements.closeAll();
  }

  #rest(): void {
    this.activity.enter(this.state.session.transaction === 'none' ? 'idle' : 'idleInTransaction');
  }

  #wait(): Promise<Packet> {
    this.idle = this.state.session.transaction === 'none';
    if (this.idle && this.isDraining()) throw shuttingDown();
    return this.state.channel.next();
  }

  /** These get no answer, so one that is malformed can only end the connection. */
  #takeSilently(packet: Packet): boolean {
    const { statements } = this.#commands;
    if (packet.first === command.closeStatement) statements.close(packet.skip(1).int32());
    else if (packet.first === command.sendLongData)
      statements.addLongData(readLongData(packet.skip(1)));
    else return false;
    return true;
  }

  async #fail(error: unknown): Promise<void> {
    const { state } = this;
    this.#commands.rest = undefined;
    state.channel.checkOpen();
    const cause = diagnose(error, this.host.logger);
    const diagnostic = this.activity.overdue
      ? asTimeout(cause, state.session.serverSettings)
      : cause;
    this.activity.enter('finishing');
    await state.session.fail();
    await state.session.endBatch();
    writeFailure(state, diagnostic);
  }
}

function endsSession({ first }: Packet): boolean {
  return (
    first === command.quit || first === command.changeUser || first === command.resetConnection
  );
}
