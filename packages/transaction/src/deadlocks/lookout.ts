import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection, LockDialect, LockWait, NoticeBoard } from '@shardloom/spi';
import type { Steward } from '../steward.ts';

/** A source that is slower than this is left out of a round, so that it delays no other. */
const patienceMs = 1000;

/** Contenders' names by their sessions on one source. */
export type Owners = ReadonlyMap<number, string>;

/** Asks one source about its waits. What it cannot learn counts as nothing. */
export class Lookout {
  private outstanding = false;
  private posted = false;

  constructor(
    private readonly steward: Steward,
    private readonly locks: LockDialect,
    private readonly board: NoticeBoard | undefined,
    private readonly proxy: string,
  ) {}

  async waits(): Promise<readonly LockWait[]> {
    return (await this.ask((connection) => this.locks.waits(connection))) ?? [];
  }

  /** Tells other proxies of our waiting contenders, and adds theirs. */
  async exchange(own: Owners): Promise<Owners> {
    const { board, proxy } = this;
    const notices =
      board &&
      (await this.ask(async (connection) => {
        await this.post(connection, own);
        return board.notices(connection, proxy);
      }));
    return new Map([...(notices ?? []).flatMap(readNotice), ...own]);
  }

  async withdraw(): Promise<void> {
    if (this.posted) await this.ask((connection) => this.post(connection, new Map()));
  }

  close(): void {
    this.steward.close();
  }

  private async post(connection: Connection, own: Owners): Promise<void> {
    if (own.size === 0 && !this.posted) return;
    this.posted = own.size > 0;
    await this.board?.post(connection, this.proxy, this.posted ? writeNotice(own) : undefined);
  }

  private async ask<Answer>(
    job: (connection: Connection) => Promise<Answer>,
  ): Promise<Answer | undefined> {
    if (this.outstanding) return undefined;
    this.outstanding = true;
    const answer = this.steward
      .use(job)
      .catch(() => undefined)
      .finally(() => (this.outstanding = false));
    return Promise.race([answer, sleep(patienceMs, undefined, { ref: false })]);
  }
}

function writeNotice(owners: Owners): string {
  return [...owners].map(([session, name]) => `${session}=${name}`).join(' ');
}

function readNotice(notice: string): [number, string][] {
  return [...notice.matchAll(/(\d+)=(\S+)/g)].map(([, session, name = '']) => [
    Number(session),
    name,
  ]);
}
