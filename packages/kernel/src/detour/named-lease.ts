import type { Description, Lease, LoadSink, Request, ResultStream } from '@shardloom/spi';
import type { Settings, TextRows } from '@shardloom/spi';

/** Turns logical names into those of data sources. A data source's own name stays as it is. */
export interface Naming {
  /** May throw a `Refusal`. */
  memberOf(name: string): string;
  /** The logical name that now means this data source, or else its own. */
  groupOf(member: string): string;
  /** Throws a `Refusal` if the home connection is not the one that statements reach. */
  requireHome?(): void;
}

/** A lease under logical names. Several may share one set of connections. */
export class NamedLease implements Lease {
  private readonly inner: Lease;

  constructor(
    lease: Lease,
    public naming: Naming,
  ) {
    this.inner = lease instanceof NamedLease ? lease.inner : lease;
  }

  get settings(): Settings {
    return this.inner.settings;
  }

  set settings(settings: Settings) {
    this.inner.settings = settings;
  }

  get enlistment(): Lease['enlistment'] {
    return this.inner.enlistment;
  }

  set enlistment(steps: Lease['enlistment']) {
    this.inner.enlistment = steps;
  }

  /** These keep their members' names, which mean the same to every later statement. */
  get locked(): readonly string[] {
    return this.inner.locked;
  }

  set locked(names: readonly string[]) {
    this.inner.locked = [...new Set(names.map((name) => this.naming.memberOf(name)))];
  }

  get firstEnlisted(): string | undefined {
    const { firstEnlisted } = this.inner;
    return firstEnlisted === undefined ? undefined : this.naming.groupOf(firstEnlisted);
  }

  get dropout(): Lease['dropout'] {
    return this.inner.dropout;
  }

  get enlistedCount(): number {
    return this.inner.enlistedCount;
  }

  get keeps(): boolean {
    return this.inner.keeps;
  }

  get lost(): boolean {
    return this.inner.lost;
  }

  connect(names: readonly string[]): Promise<void> | undefined {
    return this.inner.connect(names.map((name) => this.naming.memberOf(name)));
  }

  run(name: string, request: Request): ResultStream {
    return this.inner.run(this.naming.memberOf(name), request);
  }

  load(name: string, request: Request): LoadSink {
    return this.inner.load(this.naming.memberOf(name), request);
  }

  describe(name: string, request: Request, types: readonly number[]): Promise<Description> {
    return this.inner.describe(this.naming.memberOf(name), request, types);
  }

  query(name: string, sql: string): Promise<TextRows> {
    return this.inner.query(this.naming.memberOf(name), sql);
  }

  unsettle(name: string, settings: readonly string[]): void {
    this.inner.unsettle(this.naming.memberOf(name), settings);
  }

  noteSettings(name: string, settings: Settings): void {
    this.inner.noteSettings(this.naming.memberOf(name), settings);
  }

  enlist(name: string): Promise<void> {
    return this.inner.enlist(this.naming.memberOf(name));
  }

  tenure(name: string): object | undefined {
    return this.inner.tenure(this.naming.memberOf(name));
  }

  pin(): void {
    this.naming.requireHome?.();
    this.inner.pin();
  }

  unpin(): void {
    this.naming.requireHome?.();
    this.inner.unpin();
  }

  dismiss(replica: string): void {
    this.inner.dismiss(replica);
  }

  adopt(): boolean {
    return this.inner.adopt();
  }

  runOnEnlisted(sql: string): Promise<void> {
    return this.inner.runOnEnlisted(sql);
  }

  commit(): Promise<void> {
    return this.inner.commit();
  }

  rollback(): Promise<void> {
    return this.inner.rollback();
  }

  release(): void {
    this.inner.release();
  }

  cancel(): void {
    this.inner.cancel();
  }

  interrupt(): Promise<void> {
    return this.inner.interrupt();
  }

  close(): void {
    this.inner.close();
  }
}
