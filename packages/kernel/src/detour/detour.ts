import type { Lease, ResultStream } from '@shardloom/spi';
import type { Client } from '../session/client.ts';
import { SchemaView, type SchemaChanges } from '../session/schema-view.ts';
import { NamedLease } from './named-lease.ts';
import { ReplicaChoice } from './naming.ts';
import type { Detoured, Realm } from './open.ts';

/** A realm as one client sees it. */
interface Side {
  readonly realm: Realm;
  readonly schema: SchemaView;
  readonly primaries: Lease;
}

/** What the statements of one transaction have to know of each other. */
interface Progress {
  readonly ended: number;
  wrote: boolean;
}

/** Where one client's logical names lead, which each of its statements decides anew. */
export class Detour {
  readonly main: Side;
  readonly alternate: Side | undefined;
  /** One transaction may change the tables of both. */
  readonly schemas: SchemaChanges;
  private readonly lease: NamedLease;
  private side: Side;
  private progress: Progress = { ended: -1, wrote: false };

  constructor(
    readonly rules: Detoured,
    lease: Lease,
    /** The client's under the rules that these replace. */
    previous?: Detour,
  ) {
    if (!(lease instanceof NamedLease)) throw new Error('internal error: a lease has no names');
    const sideOf = (realm: Realm): Side => ({
      realm,
      schema: new SchemaView(realm.database, new NamedLease(lease, realm.forCatalog)),
      primaries: new NamedLease(lease, realm.primaries),
    });
    this.lease = lease;
    if (previous) this.progress = previous.progress;
    this.side = this.main = sideOf(rules.main);
    this.alternate = rules.alternate && sideOf(rules.alternate);
    this.schemas = this.alternate
      ? bothOf(this.main.schema, this.alternate.schema)
      : this.main.schema;
  }

  /** The running statement's sources, with no replica among them. */
  get primaries(): Lease {
    return this.side.primaries;
  }

  memberOf(name: string): string {
    return this.lease.naming.memberOf(name);
  }

  /** Sends what follows to the main primaries, or to their alternates. */
  enter(client: Client, diverted: boolean): void {
    if (diverted) this.rules.alternate?.refresh();
    const { realm, schema } = (this.side = (diverted && this.alternate) || this.main);
    client.database = realm.database;
    client.schema = schema;
    this.lease.naming = realm.primaries;
  }

  /** Lets the groups send what follows to replicas. */
  spread(transaction: object | undefined): ReplicaChoice {
    const { primaries, ways, rotations } = this.side.realm;
    return (this.lease.naming = new ReplicaChoice(primaries, ways, rotations, transaction));
  }

  /** That of the open transaction, or of the one that the next statement may begin. */
  progressOf({ transaction: { state, ended } }: Client): Progress {
    if (state === 'none' || ended !== this.progress.ended) this.progress = { ended, wrote: false };
    return this.progress;
  }

  /** For a result that other statements read from, which may have more to send by then. */
  kept(client: Client, stream: ResultStream): ResultStream {
    const diverted = this.side !== this.main;
    return {
      read: () => {
        this.enter(client, diverted);
        return stream.read();
      },
      close: () => stream.close(),
    };
  }
}

function bothOf(main: SchemaView, other: SchemaView): SchemaChanges {
  return {
    get latestCatalog() {
      return main.latestCatalog;
    },
    noteChange(dataSources) {
      main.noteChange(dataSources);
      other.noteChange(dataSources);
    },
    discard() {
      main.discard();
      other.discard();
    },
    publish: () => main.publish().then(() => other.publish()),
  };
}
