import { randomBytes, randomInt } from 'node:crypto';
import { hostname } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import { ConfigError, type Logger } from '@shardloom/spi';
import type { Mirror } from '../registry/mirror.ts';
import { entry, keys, nameOf, type Listening, type Member, type View } from '../registry/view.ts';

const workerIds = 1024;

/**
 * This process's place among the proxies. Its worker id stays reserved for as long as it is registered,
 * alive or not, so it can go on making keys while the registry is away.
 */
export class Membership {
  readonly id = randomBytes(4).toString('hex');
  workerId: number | undefined;
  private listening: Listening | undefined;
  private hasPort = false;
  private writing: Promise<unknown> | undefined;

  /** `ownId` is for a proxy that is in no cluster, whose registry knows for certain when it has died. */
  constructor(
    private readonly mirror: Mirror,
    private readonly logger: Logger,
    private readonly ownId: number | undefined,
  ) {}

  async join(intended: Listening | undefined): Promise<void> {
    this.listening = intended;
    while (!(await this.register(await this.mirror.sync())));
  }

  listenAt(listening: Listening): void {
    this.listening = listening;
    this.hasPort = true;
  }

  /** Registers anew whatever has lapsed or been removed. */
  mend(view: View): void {
    if (this.writing) return;
    const registered = view.members.find(({ id }) => id === this.id);
    const isWhole =
      view.isAlive(this.id) && isDeepStrictEqual(registered?.listening, this.listening);
    if (!registered || !isWhole)
      this.writing = this.register(view)
        .catch(() => undefined)
        .finally(() => (this.writing = undefined));
    for (const former of view.members.filter((member) => this.replaces(member, view))) {
      this.logger.info({}, `taking the place of ${nameOf(former)}`);
      this.mirror.mend({ remove: [keys.member(former.id), keys.alive(former.id)] });
    }
  }

  async leave(): Promise<void> {
    await this.writing;
    await this.mirror.write({ remove: [keys.member(this.id), keys.alive(this.id)] }).catch(() => {
      this.logger.warn({}, `proxy ${this.id} could not leave the registry; it has to be removed`);
    });
  }

  private async register(view: View): Promise<boolean> {
    const { id, listening } = this;
    const isMember = view.members.some((member) => member.id === id);
    const workerId = this.ownId ?? this.freeId(view);
    const member = { id, host: hostname(), pid: process.pid, workerId, listening };
    const next = workerId === this.workerId ? (view.nextWorkerId ?? workerId + 1) : workerId + 1;
    const written = await this.mirror.write({
      when: {
        [keys.roster]: view.revision(keys.roster),
        [keys.member(id)]: view.revision(keys.member(id)),
      },
      put: [
        entry(keys.member(id), member, this.ownId !== undefined),
        entry(keys.alive(id), true, true),
        // A change that is under way has not asked a newcomer, and learns of it by this.
        ...(isMember ? [] : [entry(keys.roster, next, false)]),
      ],
    });
    if (written) this.workerId = workerId;
    return written;
  }

  /**
   * Ids go round, from a random start. One that was removed while its process lives on, or lost with the
   * registry's data, is so the last to be given out again.
   */
  private freeId({ members, nextWorkerId = randomInt(workerIds) }: View): number {
    const taken = new Set(members.flatMap(({ id, workerId }) => (id === this.id ? [] : workerId)));
    const round = Array.from({ length: workerIds }, (_, at) => (nextWorkerId + at) % workerIds);
    const free = [this.workerId ?? [], round].flat().find((id) => !taken.has(id));
    if (free !== undefined) return free;
    throw new ConfigError(`all ${workerIds} worker ids are taken; remove dead compute nodes`);
  }

  /** This process listens where that one did, so it is that one started again, perhaps with fewer workers. */
  private replaces({ id, host, pid, listening }: Member, view: View): boolean {
    const own = this.hasPort ? this.listening : undefined;
    if (id === this.id || !own || !listening || host !== hostname()) return false;
    if (listening.host !== own.host || listening.port !== own.port) return false;
    return !isRunning(pid) || (listening.worker === own.worker && !view.isAlive(id));
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
