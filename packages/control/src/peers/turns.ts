import { randomUUID } from 'node:crypto';
import { cancelled, SqlError } from '@shardloom/spi';
import type { Mirror } from '../registry/mirror.ts';
import { entry, keys, nameOf, type Turn, type View } from '../registry/view.ts';

const patienceMs = 30_000;

export interface Held extends Turn {
  readonly revision: number;
  users: number;
}

/** The lock for DDL and changes. The DDL of one process's clients shares it, as it would one database. */
export class Turns {
  held: Held | undefined;
  private claiming = false;

  constructor(
    private readonly mirror: Mirror,
    private readonly self: string,
  ) {}

  async take(purpose: Turn['purpose'], isCancelled: () => boolean): Promise<Held> {
    const deadline = Date.now() + patienceMs;
    for (let view = await this.mirror.sync(); ; view = this.mirror.view) {
      const { held } = this;
      if (purpose === 'ddl' && held?.purpose === 'ddl' && held.id === view.turn?.id) {
        held.users++;
        return held;
      }
      const claimed = !held && !this.claiming && !view.turn && (await this.claim(purpose));
      if (claimed) return claimed;
      if (isCancelled()) throw cancelled();
      if (Date.now() > deadline) throw this.mirror.failure ?? busy(view);
      await this.mirror.nap();
    }
  }

  release(held: Held): void {
    if (--held.users > 0) return;
    this.held = undefined;
    this.mirror.mend({ when: { [keys.turn]: held.revision }, remove: [keys.turn] });
  }

  /** A write that seemed to fail may have taken the turn, or failed to give it back. */
  mend({ turn, revision }: View): void {
    if (turn?.holder === this.self && !this.claiming && turn.id !== this.held?.id)
      this.mirror.mend({ when: { [keys.turn]: revision(keys.turn) }, remove: [keys.turn] });
  }

  private async claim(purpose: Turn['purpose']): Promise<Held | undefined> {
    const turn = { id: randomUUID(), holder: this.self, purpose };
    this.claiming = true;
    try {
      await this.mirror.write({ when: { [keys.turn]: 0 }, put: [entry(keys.turn, turn, true)] });
      const view = await this.mirror.sync();
      if (view.turn?.id === turn.id)
        this.held = { ...turn, revision: view.revision(keys.turn), users: 1 };
      return this.held;
    } finally {
      this.claiming = false;
    }
  }
}

function busy({ turn, members }: View): SqlError {
  const holder = members.find(({ id }) => id === turn?.holder);
  const work = turn?.purpose === 'change' ? 'a change of rules' : 'DDL';
  return new SqlError({
    code: '55P03',
    message: `waited ${patienceMs / 1000} seconds for ${work} on ${holder ? nameOf(holder) : 'another proxy'} to end`,
    hint: 'DDL in an open transaction keeps its turn until that ends.',
  });
}
