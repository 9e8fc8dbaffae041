import type { ExecuteOptions, Limits, SqlError } from '@shardloom/spi';
import { encodeText } from '../wire/charsets.ts';
import { capability, command, serverStatus } from '../wire/codes.ts';
import type { Packet } from '../wire/packet.ts';
import { readExecute } from '../wire/statements.ts';
import { acknowledged } from './answer.ts';
import type { Answer } from './answer.ts';
import { Cursor } from './cursor.ts';
import { fault, noDatabase, unknownCommand } from './faults.ts';
import { listFields } from './field-list.ts';
import { answerOutcome, kill, reachOf, use } from './outcomes.ts';
import { PreparedStatements } from './prepared.ts';
import { foreseeOutParameters } from './relay.ts';
import { packetLimit } from './server-facts.ts';
import type { ClientState, Mode } from './state.ts';

const blank = /^[ \t-\r;]*$/;
const leastBudget = 64 * 1024 * 1024;

/** The statements of a query that have yet to run, and the mode in which they were decoded. */
export interface Rest {
  readonly sql: string;
  readonly mode: Mode;
}

/** The commands that get an answer. */
export class Commands {
  readonly statements: PreparedStatements;
  rest: Rest | undefined;
  readonly #textOptions: ExecuteOptions;

  constructor(
    private readonly state: ClientState,
    limits: Limits,
  ) {
    const budget = Math.max(leastBudget, 4 * packetLimit(state.session.serverSettings, limits));
    this.statements = new PreparedStatements(limits.preparedStatements, budget);
    this.#textOptions = { more: false, facts: state.facts };
  }

  run(packet: Packet): Answer | Promise<Answer> {
    const { state, statements } = this;
    state.following = 0;
    if (packet.length === 0) throw unknownCommand();
    switch (packet.byte()) {
      case command.query:
        return this.#query(this.#text(packet));
      case command.execute:
        return this.#execute(packet);
      case command.prepare:
        return this.#prepare(packet);
      case command.fetch:
        return this.#fetch(packet);
      case command.resetStatement:
        statements.reset(statements.get(packet.int32(), 'reset'));
        return { kind: 'ok', reach: 'tableless' };
      case command.initDb:
        if (packet.remaining === 0) throw noDatabase();
        return use(state, state.decodeName(packet.rest()));
      case command.fieldList:
        return listFields(state, packet);
      case command.ping:
        return acknowledged;
      case command.statistics:
        return { kind: 'text', reach: 'nothing', text: state.roster.statistics() };
      case command.setOption:
        return this.#setOption(packet.int16());
      case command.processKill:
        return kill(state, BigInt(packet.int32()), 'connection');
      default:
        throw unknownCommand();
    }
  }

  /** The statement before may have changed how the bytes of this one are to be read. */
  resume({ sql, mode }: Rest): Promise<Answer> {
    const { state } = this;
    const same = mode.clientCharset === state.mode.clientCharset && mode.flags === state.mode.flags;
    return this.#query(same ? sql : state.decodeSql(encodeText(sql, mode.clientCharset)));
  }

  #text(packet: Packet): string {
    const sql = this.state.decodeSql(packet.rest());
    if (blank.test(sql)) throw fault('emptyQuery', 'Query was empty');
    return sql;
  }

  async #query(sql: string): Promise<Answer> {
    const { state } = this;
    const { statement, rest } = state.session.first(sql);
    if (rest !== undefined && !state.can(capability.multiStatements)) throw secondStatement(rest);
    this.rest = rest === undefined ? undefined : { sql: rest, mode: state.mode };
    state.following = rest === undefined ? 0 : serverStatus.moreResults;
    const outcome = await state.session.execute(statement, this.#textOptions);
    return await answerOutcome(state, outcome, this.#textOptions);
  }

  async #prepare(packet: Packet): Promise<Answer> {
    this.statements.makeRoom(packet.remaining);
    const sql = this.#text(packet);
    const prepared = await this.state.session.prepare(sql, []);
    if (prepared.parameterTypes.length > 0xffff) {
      throw fault('tooManyParameters', 'Prepared statement contains too many placeholders');
    }
    // Preparing SHOW WARNINGS must leave it something to show.
    const reach = /^\s*show\b/i.test(sql) ? 'nothing' : 'tableless';
    return { kind: 'prepared', reach, id: this.statements.add(prepared), prepared };
  }

  async #execute(packet: Packet): Promise<Answer> {
    const { state } = this;
    const { id, cursor } = readExecute(packet);
    const kept = this.statements.get(id, 'execute');
    const parameters = this.statements.bind(kept, packet);
    const { statement, columns } = kept.prepared;
    // A procedure describes no columns, and its results come at once whatever the client asks.
    const suspendable = cursor && columns !== undefined;
    const options = { parameters, more: false, suspendable, recurring: true, facts: state.facts };
    const outcome = await state.session.execute(statement, options);

    if (outcome.kind === 'result' && suspendable) {
      kept.cursor = new Cursor(state, outcome.stream);
      return kept.cursor.start(reachOf(outcome));
    }
    if (outcome.kind === 'result' && columns === undefined) {
      const stream = foreseeOutParameters(outcome.stream, state.can(capability.psMultiResults));
      return answerOutcome(state, { ...outcome, stream }, options);
    }
    return await answerOutcome(state, outcome, options);
  }

  #fetch(packet: Packet): Promise<Answer> {
    const { id, cursor } = this.statements.get(packet.int32(), 'fetch');
    if (!cursor?.open) throw fault('noCursor', `The statement (${id}) has no open cursor`);
    return cursor.fetch(packet.int32());
  }

  #setOption(option: number): Answer {
    if (option === 0) this.state.capabilities |= capability.multiStatements;
    else if (option === 1) this.state.capabilities &= ~capability.multiStatements;
    else throw unknownCommand();
    return { kind: 'eof', reach: 'nothing' };
  }
}

function secondStatement(rest: string): SqlError {
  const near = rest.trimStart().slice(0, 80);
  const cause = 'this connection has not enabled multiple statements';
  return fault('syntax', `You have an error in your SQL syntax near '${near}': ${cause}`);
}
