import type { Connection, LagGauge, Logger, Member } from '@shardloom/spi';
import { messageOf } from '@shardloom/spi';

export interface Health {
  readonly group: string;
  readonly lag: { readonly maxMs: number; readonly gauge: () => LagGauge } | undefined;
  readonly logger: Logger;
}

const intervalMs = 1000;
const patienceMs = 2000;

/** Keeps asking one replica whether it is fit to be read. */
export class Monitor {
  fit = false;
  readonly name: string;
  private readonly replica: Line;
  private readonly primary: Line;
  private readonly gauge: LagGauge | undefined;
  private timer: NodeJS.Timeout | undefined;
  private reportedUnfit = false;
  private closed = false;

  constructor(
    private readonly health: Health,
    primary: Member,
    replica: Member,
    private readonly onChange: () => void,
  ) {
    this.name = replica.name;
    this.primary = new Line(primary);
    this.replica = new Line(replica);
    this.gauge = health.lag?.gauge();
  }

  /** Never rejects, and arranges the next check. */
  async check(): Promise<void> {
    this.timer = undefined;
    const fault = await this.findFault().catch(messageOf);
    if (this.closed) {
      this.close();
      return;
    }
    this.report(fault);
    this.fit = fault === undefined;
    this.onChange();
    this.timer = setTimeout(() => void this.check(), intervalMs).unref();
  }

  /** Takes it out until it has answered again. */
  suspect(): void {
    if (!this.fit) return;
    this.fit = false;
    this.onChange();
    if (!this.timer) return;
    clearTimeout(this.timer);
    void this.check();
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
    this.replica.hangUp();
    this.primary.hangUp();
  }

  private async findFault(): Promise<string | undefined> {
    const { gauge, replica, primary } = this;
    const connection = await replica.answering();
    if (!gauge) return undefined;
    const reading = gauge(connection, () => primary.answering().catch(() => undefined));
    // It may first have to give up on the primary.
    const lag = await replica.within(2 * patienceMs, reading);
    if (lag <= (this.health.lag?.maxMs ?? Infinity)) return undefined;
    return lag === Infinity ? 'it is not catching up' : `it is ${Math.round(lag)} ms behind`;
  }

  private report(cause: string | undefined): void {
    const { group, logger } = this.health;
    if (this.reportedUnfit === (cause !== undefined)) return;
    this.reportedUnfit = cause !== undefined;
    const fields = { group, dataSource: this.name };
    if (cause === undefined) logger.info(fields, 'a replica is back in the rotation');
    else logger.warn({ ...fields, cause }, 'a replica is out of the rotation');
  }
}

/** A connection that is opened again whenever it has failed. */
class Line {
  private connection: Promise<Connection> | undefined;

  constructor(private readonly member: Member) {}

  answering(): Promise<Connection> {
    this.connection ??= this.member.connect();
    const asking = this.connection.then(async (connection) => {
      await connection.query('SELECT 1');
      return connection;
    });
    return this.within(patienceMs, asking);
  }

  async within<Result>(limitMs: number, work: Promise<Result>): Promise<Result> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`no answer came in ${limitMs} ms`)), limitMs);
    });
    try {
      return await Promise.race([work, late]);
    } catch (error) {
      this.hangUp();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  hangUp(): void {
    this.connection?.then((connection) => connection.close()).catch(() => undefined);
    this.connection = undefined;
  }
}
