import type { Rotation } from '@shardloom/spi';
import { Refusal, required } from '@shardloom/spi';
import type { Way } from './grouping.ts';
import type { Naming } from './named-lease.ts';

export function primariesOf(ways: ReadonlyMap<string, Way>): Naming {
  const groups = new Map([...ways].map(([name, { primary }]) => [primary, name]));
  return {
    memberOf: (name) => ways.get(name)?.primary ?? name,
    groupOf: (member) => groups.get(member) ?? member,
  };
}

/** For statements that go to the alternates, and must reach no main source in their place. */
export function alternatesOnly(naming: Naming, lacking: readonly string[], noun: string): Naming {
  return {
    ...naming,
    memberOf(name) {
      if (!lacking.includes(name)) return naming.memberOf(name);
      throw new Refusal(
        `a ${noun} statement on data source "${name}", which has no ${noun}`,
        `Give it a ${noun} data source, or keep the statement off it.`,
      );
    },
    requireHome() {
      throw new Refusal(
        `a ${noun} statement that keeps or clears state in its connection`,
        `Temporary tables, session locks and SQL PREPARE are not for ${noun} data sources.`,
      );
    },
  };
}

/** The members that one read uses. Each group is asked once, when the read first needs it. */
export class ReplicaChoice implements Naming {
  private readonly members = new Map<string, string>();
  readonly replicas: { readonly member: string; readonly suspect: () => void }[] = [];

  constructor(
    private readonly primaries: Naming,
    private readonly ways: ReadonlyMap<string, Way>,
    private readonly rotations: ReadonlyMap<string, Rotation>,
    private readonly transaction: object | undefined,
  ) {}

  get usesPrimary(): boolean {
    return this.members.size > this.replicas.length;
  }

  memberOf(name: string): string {
    const known = this.members.get(name);
    if (known !== undefined) return known;
    const member = this.choose(name) ?? this.primaries.memberOf(name);
    this.members.set(name, member);
    return member;
  }

  groupOf(member: string): string {
    for (const [name, own] of this.members) if (own === member) return name;
    return member;
  }

  private choose(name: string): string | undefined {
    const rotation = this.rotations.get(name);
    const replica = rotation?.choose(this.transaction);
    if (!rotation || replica === undefined) return undefined;
    const member = required(this.ways.get(name)?.replicas?.get(replica), 'a chosen replica');
    this.replicas.push({ member, suspect: () => rotation.suspect(replica) });
    return member;
  }
}
