import type { Branch, GlobalTransaction, OpeningStep, Verdict } from '@shardloom/spi';
import { allFinished, required } from '@shardloom/spi';
import { commitAlone, commitInTurn, homeLast, plainOpening, rollBack } from './one-phase.ts';
import { commitAtomically, seatOf, type Party, type Shared } from './protocol.ts';
import type { Site } from './sites.ts';
import { newGlobal, xidOf } from './xid.ts';

/** Keeps track of a transaction's branches, and chooses the cheapest way to commit them as one. */
export class TwoPhaseTransaction implements GlobalTransaction {
  private readonly parties: Party[] = [];
  /** Set once a branch has begun under it, and the anchor is then bound to decide. */
  private global: string | undefined;

  constructor(
    private readonly shared: Shared,
    private readonly anchor: Branch,
  ) {}

  join(branch: Branch, steps: readonly OpeningStep[]): readonly string[] {
    const site = this.siteOf(branch);
    const { named } = site.participant;
    if (named && branch !== this.anchor) {
      const global = this.global ?? newGlobal(seatOf(this.partyOf(this.anchor)));
      const xid = xidOf(global, seatOf({ site, branch }));
      const opening = named.start(branch.connection, xid, steps);
      if (opening) {
        this.global = global;
        const end = (outcome: Verdict): Promise<void> => named.end(branch.connection, xid, outcome);
        this.parties.push({ site, branch, end });
        return opening;
      }
    }
    this.parties.push({ site, branch });
    return plainOpening(steps);
  }

  async commit(shield: () => void): Promise<void> {
    const { parties } = this;
    const writers = parties.length > 1 ? await this.findWriters() : parties;
    const readers = parties.filter((party) => !writers.includes(party));
    try {
      await this.commitWriters(writers, shield);
    } catch (error) {
      await rollBack(readers);
      throw error;
    }
    // What they have locked stays so until the writes are in. Without any writes, their commit is
    // all there is, and may yet fail to serialize.
    if (writers.length === 0) await commitInTurn(readers, shield);
    else
      await Promise.all(
        readers.map((reader) => commitAlone(reader).catch(() => rollBack([reader]))),
      );
  }

  rollback(): Promise<void> {
    return rollBack(this.parties);
  }

  abandon(): void {
    for (const { branch, end } of this.parties) if (end) branch.connection.close();
  }

  private async findWriters(): Promise<Party[]> {
    const writers = new Set<Party>();
    try {
      await allFinished(
        this.parties.map(async (party) => {
          if (await party.site.participant.wrote(party.branch)) writers.add(party);
        }),
      );
      if (writers.size > 1 && this.global !== undefined) writers.add(await this.enlistAnchor());
    } catch (error) {
      await this.rollback();
      throw error;
    }
    return this.parties.filter((party) => writers.has(party));
  }

  /** The branches' ids name it as the one to decide, even if it has had no part in the work. */
  private async enlistAnchor(): Promise<Party> {
    const party = this.partyOf(this.anchor);
    if (!this.parties.includes(party)) {
      this.parties.push(party);
      await party.branch.connection.query('BEGIN');
    }
    return party;
  }

  private async commitWriters(writers: readonly Party[], shield: () => void): Promise<void> {
    const ordered = homeLast(writers, this.shared.home);
    if (writers.length < 2) return commitInTurn(ordered, shield);
    const decider = this.chooseDecider(writers);
    const others = writers.filter((party) => party !== decider);
    const preparable = others.every(
      ({ site, end }) => end !== undefined || !site.participant.named,
    );
    if (!preparable) return commitInTurn(ordered, shield);
    shield();
    const global = this.global ?? newGlobal(seatOf(decider));
    return commitAtomically(this.shared, global, decider, others);
  }

  /** The decider is never prepared, and home has what could not be, such as temporary tables. */
  private chooseDecider(writers: readonly Party[]): Party {
    const source = this.global === undefined ? this.shared.home : this.anchor.dataSource;
    const preferred = writers.find(({ branch }) => branch.dataSource === source);
    return preferred ?? required(writers[0], 'a writer');
  }

  private partyOf(branch: Branch): Party {
    return (
      this.parties.find((party) => party.branch === branch) ?? { site: this.siteOf(branch), branch }
    );
  }

  private siteOf({ dataSource }: Branch): Site {
    return required(this.shared.sites.get(dataSource), 'a site');
  }
}
