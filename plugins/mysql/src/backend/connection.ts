import { SqlError } from '@shardloom/spi';
import type {
  Connection,
  Description,
  LoadSink,
  Request,
  ResultStream,
  Settings,
  TextRows,
} from '@shardloom/spi';
import { assumedFrom } from './assumed.ts';
import type { Context } from './commands.ts';
import { Load } from './load.ts';
import { Describe, TextQuery } from './lookups.ts';
import { Run } from './run.ts';

/** How often an interrupted request that has not ended is cancelled, and how many times. */
const graceMs = 100;
const mostAttempts = 300;

export class ServerConnection implements Connection {
  /** Replaced when the settings change, so that a waiting request keeps those it was made under. */
  #context: Context;
  #killing: Promise<void> | undefined;

  /** `kill` stops the connection's running statement from outside. */
  constructor(
    context: Context,
    readonly serverSettings: Settings,
    readonly session: number,
    private readonly kill: () => Promise<void>,
  ) {
    this.#context = context;
  }

  get idle(): boolean {
    return this.#context.link.idle;
  }

  get inTransaction(): boolean {
    return this.#context.link.inTransaction;
  }

  get closed(): boolean {
    return this.#context.link.lost !== undefined;
  }

  run(request: Request): ResultStream {
    const run = new Run(this.#context, request);
    this.#context.link.submit(run);
    return run;
  }

  load(request: Request): LoadSink {
    const load = new Load(this.#context, request);
    this.#context.link.submit(load);
    return load;
  }

  /** The protocol has no way to declare types when preparing, so those given are only echoed. */
  async describe(request: Request, given: readonly number[]): Promise<Description> {
    const { parameterTypes, ...rest } = await new Describe(this.#context, request).result();
    const chosen = (found: number, type = 0): number => (type === 0 ? found : type);
    return { ...rest, parameterTypes: parameterTypes.map((type, at) => chosen(type, given[at])) };
  }

  query(sql: string): Promise<TextRows> {
    return new TextQuery(this.#context, { sql }).result();
  }

  assume(settings: Settings): void {
    this.#context = { ...this.#context, assumed: assumedFrom(settings) };
  }

  cancel(): Promise<void> {
    const { link } = this.#context;
    link.turns[0]?.cancel();
    if (this.#killing === undefined && !link.idle) {
      const heard = (): void => (this.#killing = undefined);
      // KILL stops whatever is running when it lands, so no other command is sent until it has.
      this.#killing = link.holdFor(this.kill().catch(() => undefined)).then(heard);
    }
    return this.#killing ?? Promise.resolve();
  }

  async interrupt(): Promise<void> {
    const { link } = this.#context;
    if (link.idle) return;
    const message = 'the statement was interrupted';
    const reason = new SqlError({ code: '70100', message, extra: { errno: '1317' } });
    for (const turn of [...link.turns]) turn.abandon?.(reason);

    let attempts = 0;
    const timer = setInterval(() => {
      if (++attempts > mostAttempts) this.close();
      else void this.cancel();
    }, graceMs);
    await link.whenIdle();
    clearInterval(timer);
  }

  close(): void {
    void this.cancel();
    this.#context.link.close();
  }
}
