import { SqlError } from '@shardloom/spi';
import type {
  Activity,
  Completion,
  ExecuteOptions,
  Format,
  Outcome,
  Parameter,
  ResultColumn,
  Session,
  StatementText,
} from '@shardloom/spi';
import { fromClient, fromServer, target } from '../wire/codes.ts';
import type { Source } from '../wire/diagnostics.ts';
import type { Message } from '../wire/message.ts';
import { readOid, writeColumns, writeCompletion } from '../wire/results.ts';
import { cancelCall, type CancelCall, type CancelClient } from './cancel-call.ts';
import type { Channel } from './channel.ts';
import { copyIn } from './copy-in.ts';
import { Cursor } from './cursor.ts';
import type { OnColumns } from './cursor.ts';
import { bind, checkColumns } from './prepared.ts';
import type { Portal } from './prepared.ts';
import type { Workspace } from './workspace.ts';

const notLast: ExecuteOptions = { more: true };
const last: ExecuteOptions = { more: false };

/** Carries out the messages of the simple and the extended protocol, one method for each. */
export class Commands {
  /** What the offset in an error or a notice points into just now. */
  source: Source | undefined;

  constructor(
    private readonly channel: Channel,
    private readonly session: Session,
    private readonly workspace: Workspace,
    private readonly activity: Activity,
    private readonly cancelClient: CancelClient,
  ) {}

  /** The last completion is returned, not written, as it holds only if the batch commits. */
  async query(message: Message): Promise<Completion | undefined> {
    const { channel, workspace } = this;
    const text = message.string();
    message.end();
    workspace.closeStatement('');
    workspace.closePortal('');
    this.source = { text, offset: 0 };
    const statements = this.session.split(text);
    let completion: Completion | undefined;
    for (const statement of statements) {
      if (completion !== undefined) {
        writeCompletion(channel.out, completion);
        await channel.room();
      }
      this.source = { text, offset: statement.offset };
      this.activity.enter('statement');
      const options = statement === statements.at(-1) ? last : notLast;
      const call = cancelCall(statement.sql);
      if (call) await this.#cancel(call, []);
      const sent = (call && this.session.split(call.standIn)[0]) ?? statement;
      const started =
        this.#deallocate(sent) ??
        this.#follow(await this.session.execute(sent, options), this.#describeRows);
      completion = await (started instanceof Cursor ? started.relay(Infinity) : started);
      workspace.sweep(completion);
    }
    return completion;
  }

  async parse(message: Message): Promise<void> {
    const name = message.string();
    const text = message.string();
    const types = message.list(readOid);
    message.end();
    if (name === '') this.workspace.closeStatement(name);
    this.source = { text, offset: 0 };
    this.workspace.requireRoom(name, text);
    this.activity.enter('statement');
    const prepared = await this.session.prepare(cancelCall(text)?.standIn ?? text, types);
    this.workspace.addStatement({ name, text, prepared });
    this.channel.out.signal(fromServer.parseComplete);
  }

  bind(message: Message): void {
    const name = message.string();
    this.workspace.addPortal(name, bind(this.workspace.statement(message.string()), message));
    this.channel.out.signal(fromServer.bindComplete);
  }

  describe(message: Message): void {
    const { kind, name } = readTarget(message, 'DESCRIBE');
    if (kind === target.portal) {
      const { statement, formats } = this.workspace.portal(name);
      this.#describeRows(statement.prepared.columns, formats);
      return;
    }
    const { out } = this.channel;
    const { parameterTypes, columns } = this.workspace.statement(name).prepared;
    out.begin(fromServer.parameterDescription).int16(parameterTypes.length);
    for (const type of parameterTypes) out.int32(type);
    out.end();
    this.#describeRows(columns, []);
  }

  async execute(message: Message): Promise<void> {
    const { channel, workspace } = this;
    const name = message.string();
    const maxRows = message.int32();
    message.end();
    const portal = workspace.portal(name);
    const { text, prepared } = portal.statement;
    this.source = { text, offset: prepared.statement.offset };
    // A limit means nothing to a statement without rows, though pgJDBC sends one with each update.
    const limit = maxRows > 0 && prepared.columns !== undefined ? maxRows : Infinity;

    let { state } = portal;
    if (state !== 'new' && this.session.transaction === 'failed') throw transactionFailed();
    if (state === 'spent') {
      throw new SqlError({ code: '55000', message: `portal "${name}" cannot be run` });
    }
    portal.state = 'spent';
    this.activity.enter('statement');
    if (state === 'new') {
      const following = channel.poll() ?? (await this.#awaitFollowing());
      channel.putBack(following);
      state = await this.#open(portal, following.type !== fromClient.sync, limit !== Infinity);
    }

    const completion = state instanceof Cursor ? await state.relay(limit) : state;
    if (completion === undefined) {
      portal.state = state;
      channel.out.signal(fromServer.portalSuspended);
    } else {
      if (prepared.columns !== undefined || completion.command === '') {
        const rows = completion.rows === undefined ? undefined : 0;
        portal.state = { kind: 'done', command: completion.command, rows };
      }
      writeCompletion(channel.out, completion);
    }
    workspace.sweep(completion);
  }

  close(message: Message): void {
    const { kind, name } = readTarget(message, 'CLOSE');
    if (kind === target.portal) this.workspace.closePortal(name);
    else this.workspace.closeStatement(name);
    this.channel.out.signal(fromServer.closeComplete);
  }

  async #awaitFollowing(): Promise<Message> {
    this.activity.enter('idleInTransaction');
    const following = await this.channel.next();
    this.activity.enter('statement');
    return following;
  }

  async #open(portal: Portal, more: boolean, suspendable: boolean): Promise<Cursor | Completion> {
    const { parameters, formats } = portal;
    const { name, text, prepared } = portal.statement;
    const call = cancelCall(text);
    if (call) await this.#cancel(call, parameters);
    const options = { parameters, formats, more, suspendable, recurring: name !== '' };
    return (
      this.#deallocate(prepared.statement) ??
      this.#follow(await this.session.execute(prepared.statement, options), (columns) =>
        checkColumns(prepared, columns),
      )
    );
  }

  async #cancel(call: CancelCall, parameters: readonly Parameter[]): Promise<void> {
    if (this.session.transaction !== 'failed') await call.run(this.cancelClient, parameters);
  }

  /** Comes before every statement, and so also stops those of a client that has gone. */
  #deallocate({ sql }: StatementText): Completion | undefined {
    this.channel.checkOpen();
    return this.workspace.deallocate(sql);
  }

  #follow(outcome: Outcome, onColumns: OnColumns): Cursor | Promise<Completion> {
    if (outcome.kind === 'connection')
      throw new Error(`internal error: PostgreSQL has no ${outcome.statement.kind}`);
    return outcome.kind === 'result'
      ? new Cursor(this.channel, outcome.stream, onColumns)
      : copyIn(this.channel, outcome.shape, outcome.sink);
  }

  readonly #describeRows = (
    columns: readonly ResultColumn[] | undefined,
    formats?: readonly Format[],
  ): void => {
    if (columns === undefined) this.channel.out.signal(fromServer.noData);
    else writeColumns(this.channel.out, columns, formats);
  };
}

function readTarget(message: Message, verb: string): { kind: number; name: string } {
  const kind = message.byte();
  const name = message.string();
  message.end();
  if (kind === target.portal || kind === target.statement) return { kind, name };
  throw new SqlError({ code: '08P01', message: `invalid ${verb} message subtype ${kind}` });
}

function transactionFailed(): SqlError {
  return new SqlError({
    code: '25P02',
    message: 'current transaction is aborted, commands ignored until end of transaction block',
  });
}
