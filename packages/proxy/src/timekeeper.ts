import type { Activity, Breach, Client, Limits, Logger, Phase } from '@shardloom/spi';

/** How long a client may go on holding up a statement that has been cancelled. */
const stallMs = 1000;
/** A cancel can fall between two steps of a statement, so it is repeated. */
const cancelEveryMs = 200;

/** One client's phase. Only sweeps read the clock, so a limit may be two of them late, but never early. */
export class Watch implements Activity {
  phase: Phase = 'login';
  overdue = false;
  /** When a sweep first saw this phase. */
  since: number | undefined;
  cancelledAt = 0;

  constructor(
    readonly address: string,
    private readonly pending: Set<Watch>,
  ) {}

  enter(phase: Phase): void {
    if (this.phase === 'login') this.pending.delete(this);
    this.phase = phase;
    this.since = undefined;
    this.overdue = false;
  }
}

/** Holds all clients to the time limits with one timer, and bounds those that have not logged in. */
export class Timekeeper {
  private readonly clients = new Map<Watch, Client>();
  /** Oldest first. */
  private readonly pending = new Set<Watch>();
  private readonly allowed: Readonly<Record<Phase, number>>;
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly limits: Limits,
    private readonly logger: Logger,
  ) {
    const idle = limits.idleMs || Infinity;
    this.allowed = {
      login: limits.loginMs || Infinity,
      idle,
      idleInTransaction: Math.min(limits.idleInTransactionMs || Infinity, idle),
      statement: limits.statementMs || Infinity,
      finishing: Infinity,
    };
    const shortest = Math.min(...Object.values(this.allowed));
    const intervalMs = Math.min(Math.max(shortest / 20, 10), 1000);
    this.timer = setInterval(() => this.sweep(performance.now()), intervalMs).unref();
  }

  admit(address: string, serve: (activity: Activity) => Client): Client {
    const watch = new Watch(address, this.pending);
    const client = serve(watch);
    this.clients.set(watch, client);
    if (watch.phase === 'login') this.pending.add(watch);
    void client.closed.then(() => {
      this.clients.delete(watch);
      this.pending.delete(watch);
    });
    this.makeRoom();
    return client;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** The oldest goes, or else silent sockets could keep out every login and every cancel request. */
  private makeRoom(): void {
    if (this.pending.size <= (this.limits.pendingLogins || Infinity)) return;
    const [oldest] = this.pending;
    if (oldest && this.pending.delete(oldest)) this.clients.get(oldest)?.expel('pendingLogins');
  }

  /** Only those who lose work are logged, since anyone can open a socket and say nothing. */
  private expel(watch: Watch, client: Client, breach: Breach): void {
    if (breach === 'idleInTransaction' || breach === 'stalled')
      this.logger.warn(
        { client: watch.address, breach },
        'a client is cut off, and its work undone',
      );
    watch.enter('finishing');
    client.expel(breach);
  }

  private sweep(now: number): void {
    for (const [watch, client] of this.clients) {
      const { phase } = watch;
      const lateMs = now - (watch.since ??= now) - this.allowed[phase];
      if (lateMs < 0 || phase === 'finishing') continue;
      if (phase !== 'statement') this.expel(watch, client, phase);
      else if (watch.overdue && lateMs > stallMs && client.stalling)
        this.expel(watch, client, 'stalled');
      else if (!watch.overdue || now - watch.cancelledAt >= cancelEveryMs) {
        watch.overdue = true;
        watch.cancelledAt = now;
        client.cancel();
      }
    }
  }
}
