import type { ExecuteOptions, Outcome, Prepared, Session, SessionOptions } from '@shardloom/spi';
import type { StatementText } from '@shardloom/spi';
import { drain, ForwardingSession, Refusal, required } from '@shardloom/spi';
import type { Succession, Tenant } from '../change/succession.ts';
import type { Generation, Hosted, Site } from '../generation.ts';
import { divideSources } from '../mounts.ts';
import { denied, permits } from './access.ts';
import { openSession, type ClientSession } from './session.ts';

const maxSettingsOwed = 100;

export async function openHosted(
  site: Site,
  succession: Succession,
  options: SessionOptions,
): Promise<Session> {
  const { current, databases } = succession;
  const [first] = [...current.keys()].filter((name) => permits(options.user, name));
  const name = options.database ?? (databases.size === 0 ? first : undefined);
  const hosted = name === undefined ? undefined : current.get(name);
  // An admin needs some place from which to make the first database.
  const lobby =
    current.size === 0 && options.user.admin
      ? divideSources(
          { name: name ?? '', dataSources: [], rules: [] },
          site.registry.services,
          site,
          site.usual,
        ).mounted
      : undefined;
  const alone = hosted && !hosted.database ? hosted.mounted : lobby;
  if (alone) return new HostedSession(succession, options, alone.alone(options), { name });
  const own = await openSession(databases, options);
  return new HostedSession(succession, options, withSources(succession.current, own), own);
}

function withSources(generation: Generation, own: Session): Session {
  return mountsFor(generation, own).reduce<Session>((inner, mounted) => mounted.around(inner), own);
}

function mountsFor(generation: Generation, own: Session): NonNullable<Hosted['mounted']>[] {
  return [...generation].flatMap(([name, { database, hasSources, mounted }]) =>
    database && mounted && (hasSources || name === own.database) ? mounted : [],
  );
}

/**
 * A client's session as databases and their sources come and go. In a logical database that has no
 * server behind it, the client is only _visiting_, and another kind of session answers.
 */
class HostedSession extends ForwardingSession implements Tenant {
  private own: ClientSession | undefined;
  private visiting: { readonly name: string | undefined } | undefined;
  /** The session that answers on a visit, once a statement has needed one. */
  private visit: Session | undefined;
  /** What `inner` was made for. */
  private generation: Generation | undefined;
  /** The generation in which it last had nothing under way. */
  private since: number;
  private busy = false;
  private closed = false;
  /** SET statements that were accepted on a visit, and that no server has seen yet. */
  private readonly owed: StatementText[] = [];

  constructor(
    private readonly succession: Succession,
    private readonly options: SessionOptions,
    inner: Session,
    place: ClientSession | { readonly name: string | undefined },
  ) {
    super(inner);
    if ('name' in place) [this.visiting, this.visit] = [place, inner];
    else this.own = place;
    this.generation = succession.current;
    this.since = succession.number;
    succession.tenants.add(this);
  }

  get oldest(): number {
    return this.busy || this.own?.lingers ? this.since : Infinity;
  }

  override get database(): string | undefined {
    return this.visiting ? this.visiting.name : this.inner.database;
  }

  override get databases(): readonly string[] {
    const { current, databases } = this.succession;
    if (!this.visiting && current.size === databases.size) return this.inner.databases;
    const permitted = [...current.keys()].filter((name) => permits(this.options.user, name));
    return this.visiting ? permitted : [...new Set([...permitted, ...this.inner.databases])];
  }

  override use(name: string): void {
    const hosted = this.succession.current.get(name);
    if (!this.visiting && (!hosted || hosted.database)) {
      if (this.own && this.generation !== this.succession.current) this.remount(this.own);
      this.inner.use(name);
      return;
    }
    if (!permits(this.options.user, name)) throw denied(name);
    if (name === this.visiting?.name) return;
    if (!hosted) this.inner.use(name);
    if (this.transaction !== 'none')
      throw new Refusal(`a move to "${name}" inside a transaction`, 'End it first.');
    this.visiting = { name };
    this.generation = undefined;
  }

  override prepare(sql: string, parameterTypes: readonly number[]): Promise<Prepared> {
    const following = this.begin();
    return following
      ? following.then(() => this.inner.prepare(sql, parameterTypes))
      : this.inner.prepare(sql, parameterTypes);
  }

  override execute(statement: StatementText, options: ExecuteOptions): Promise<Outcome> {
    const following = this.begin();
    if (following) return following.then(() => this.execute(statement, options));
    if (this.visiting && /^\s*set\b/i.test(statement.sql) && !options.parameters?.length)
      if (this.owed.push(statement) > maxSettingsOwed) this.owed.shift();
    return this.inner.execute(statement, options);
  }

  override endBatch(): Promise<void> | undefined {
    const ending = this.inner.endBatch();
    if (ending) return ending.finally(() => (this.busy = false));
    this.busy = false;
    return undefined;
  }

  override async close(): Promise<void> {
    this.closed = true;
    await this.inner.close();
    if (this.visit) await this.own?.close();
    this.succession.tenants.delete(this);
  }

  private begin(): Promise<void> | undefined {
    const { succession } = this;
    if (this.since !== succession.number && this.oldest === Infinity)
      this.since = succession.number;
    this.busy = true;
    return this.generation === succession.current ? undefined : this.follow();
  }

  private async follow(): Promise<void> {
    const { current, databases } = this.succession;
    const name = this.visiting ? this.visiting.name : this.own?.database;
    const hosted = name === undefined ? undefined : current.get(name);
    if (hosted && !hosted.database) {
      const left = this.visit;
      this.inner = this.visit = required(hosted.mounted, 'a database of sources').alone(
        this.options,
      );
      this.visiting = { name };
      await left?.close();
    } else if (hosted && this.visiting) {
      if (this.transaction !== 'none')
        throw new Refusal(`a transaction that began before "${name}" had a database`, 'End it.');
      const own = (this.own ??= await openSession(databases, { ...this.options, database: name }));
      if (this.closed) await own.close();
      await this.visit?.close();
      own.use(hosted.given.name);
      this.visiting = this.visit = undefined;
      this.inner = withSources(current, own);
      await this.settle(own);
    } else if (this.own && !this.visiting) this.remount(this.own);
    this.generation = current;
  }

  /** Sessions of sources hold what prepared statements were promised, so they are kept if they can be. */
  private remount(own: ClientSession): void {
    const { current } = this.succession;
    const [old, next] = [this.generation ?? new Map(), current].map((each) => mountsFor(each, own));
    const { database } = this.inner;
    if (old?.length === next?.length && old?.every((mounted, at) => mounted === next?.[at])) return;
    this.inner = withSources(current, own);
    if (database === own.database || !database) return;
    if (this.inner.databases.includes(database)) this.inner.use(database);
    // It was a source, and its tables' names must not come to mean those of the logical database.
    else own.use(undefined);
  }

  private async settle(own: Session): Promise<void> {
    for (const { sql } of this.owed.splice(0)) {
      const outcome = await own.execute(own.first(sql).statement, { more: false });
      if (outcome.kind === 'result') await drain(outcome.stream);
      await own.endBatch();
    }
  }
}
