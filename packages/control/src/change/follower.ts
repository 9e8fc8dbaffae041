import type { LiveKernel, Logger, Proposal, RegistryWrite } from '@shardloom/spi';
import { messageOf, SqlError } from '@shardloom/spi';
import type { Gate } from '../clients/gate.ts';
import type { Mirror } from '../registry/mirror.ts';
import type { State } from '../registry/state.ts';
import { entry, keys, type View } from '../registry/view.ts';
import { readContents, type Files, type Read } from './reader.ts';

interface Opened {
  readonly read: Read;
  readonly proposal: Proposal;
}

interface Prepared {
  readonly turn: string;
  readonly state: State;
  readonly opening: Promise<Opened>;
  adopted: boolean;
}

export interface FollowerOptions {
  readonly kernel: LiveKernel;
  readonly mirror: Mirror;
  readonly gate: Gate;
  readonly files: Files;
  readonly logger: Logger;
  /** The one database that this process has opened, if not all. */
  readonly only: string | undefined;
}

/**
 * Keeps the kernel to the registry's state. A change is committed only by the holder of the turn, and in
 * one write with that turn's end. So the first view without the turn says for good how the change went.
 */
export class Follower {
  private prepared: Prepared | undefined;
  private settling: Promise<void> | undefined;
  private complaint: string | undefined;

  constructor(
    private readonly options: FollowerOptions,
    public state: State,
    public read: Read,
  ) {}

  follow(view: View): void {
    const { state, turn } = view;
    const { mirror, gate } = this.options;
    const repair = this.repairOf(view);
    if (repair) mirror.mend(repair);
    if (repair || !state) return;
    const isBehind = state.id !== this.state.id;
    if (isBehind) gate.close();
    if (isBehind || (this.prepared && this.prepared.turn !== turn?.id))
      this.settling ??= this.settle(state).finally(() => (this.settling = undefined));
  }

  /** Resolves once the kernel has the state of the latest view. */
  async catchUp(): Promise<void> {
    const { mirror } = this.options;
    await this.settling;
    const repair = this.repairOf(mirror.view);
    if (repair) await mirror.write(repair).then(() => mirror.sync());
    this.follow(mirror.view);
    await this.settling;
    if (mirror.view.state?.id === this.state.id) return;
    const message = `the registry's rules cannot be opened here: ${this.complaint ?? 'they keep changing'}`;
    throw new SqlError({ code: '55000', message });
  }

  async prepare(turn: string, state: State): Promise<void> {
    await this.catchUp();
    this.prepared = { turn, state, opening: this.open(state), adopted: false };
    await this.prepared.opening;
  }

  /** From here on nothing new begins until the change is settled, even if the registry goes away. */
  async pause(turn: string, drain: boolean): Promise<void> {
    this.preparedIn(turn);
    if (drain) await this.options.gate.drain();
    else this.options.gate.close();
  }

  /** For the holder of the turn, which checks the rows and makes the shells for all. */
  async proposalOf(turn: string): Promise<Pick<Proposal, 'disturbs' | 'verify' | 'adopt'>> {
    const prepared = this.preparedIn(turn);
    const { proposal } = await prepared.opening;
    return {
      disturbs: proposal.disturbs,
      verify: () => proposal.verify(),
      async adopt() {
        await proposal.adopt();
        prepared.adopted = true;
      },
    };
  }

  async close(): Promise<void> {
    await this.settling;
    await discard(this.prepared);
  }

  /**
   * The registry has lost its data, and may have been filled from a backup or a newcomer's files. The rows
   * are where the latest rules put them, so those go back in.
   */
  private repairOf(view: View): RegistryWrite | undefined {
    if (view.state && view.state.changes >= this.state.changes) return undefined;
    const when = { [keys.state]: view.revision(keys.state) };
    return { when, put: [entry(keys.state, this.state, false)] };
  }

  private preparedIn(turn: string): Prepared {
    if (this.prepared?.turn === turn) return this.prepared;
    throw new SqlError({ code: '40001', message: 'the change has lost its turn; try it again' });
  }

  private async open(state: State): Promise<Opened> {
    const { kernel, files, only } = this.options;
    const read = readContents(state, files, this.read);
    return { read, proposal: await kernel.propose(chosen(read, only), read.props) };
  }

  private async settle(state: State): Promise<void> {
    const { gate, logger } = this.options;
    const { prepared } = this;
    const committed = prepared?.state.id === state.id ? prepared : undefined;
    this.prepared = undefined;
    if (!committed) void discard(prepared);
    try {
      if (state.id !== this.state.id) {
        const { read, proposal } = await (committed?.opening ?? this.open(state));
        proposal.apply(committed?.adopted === true);
        this.state = state;
        this.read = read;
        logger.info({ version: state.id }, 'the configuration has changed');
      }
      this.complaint = undefined;
      gate.open();
    } catch (error) {
      // The gate stays closed, and the next view brings another try.
      if (this.complaint !== messageOf(error))
        logger.error({ cause: messageOf(error) }, "the registry's rules cannot be opened");
      this.complaint = messageOf(error);
    }
  }
}

export function chosen({ databases }: Read, only: string | undefined): Read['databases'] {
  return databases.filter(({ name }) => only === undefined || name === only);
}

async function discard(prepared: Prepared | undefined): Promise<void> {
  await prepared?.opening.then(({ proposal }) => proposal.discard()).catch(() => undefined);
}
