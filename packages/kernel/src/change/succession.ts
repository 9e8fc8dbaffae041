import type { Database } from '../database.ts';
import { closeGeneration, type Generation } from '../generation.ts';

const sweepMs = 1000;

/** A session, as far as the closing of old generations goes. */
export interface Tenant {
  /** The number of the oldest generation that it may still be using. */
  readonly oldest: number;
}

interface Retired {
  readonly number: number;
  readonly generation: Generation;
  readonly successor: Generation;
}

/** The generation that serves, and the earlier ones in which sessions are still finishing their work. */
export class Succession {
  number = 0;
  /** Those of `current`. Sessions hold this very map. */
  readonly databases = new Map<string, Database>();
  readonly tenants = new Set<Tenant>();
  private retired: Retired[] = [];
  private closing: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  constructor(public current: Generation) {
    this.list();
  }

  replace(successor: Generation): void {
    for (const [name, database] of this.databases)
      database.standing.retired = database !== successor.get(name)?.database;
    this.retired.push({ number: this.number++, generation: this.current, successor });
    this.current = successor;
    this.list();
    this.timer ??= setInterval(() => this.sweep(), sweepMs).unref();
  }

  async close(): Promise<void> {
    this.tenants.clear();
    this.sweep();
    await this.closing;
    await closeGeneration(this.current);
  }

  private list(): void {
    this.databases.clear();
    for (const [name, { database }] of this.current)
      if (database) this.databases.set(name, database);
  }

  private sweep(): void {
    let oldest = Infinity;
    for (const tenant of this.tenants) oldest = Math.min(oldest, tenant.oldest);
    const unused = this.retired.filter(({ number }) => number < oldest);
    this.retired = this.retired.slice(unused.length);
    const closing = unused.map(({ generation, successor }) =>
      closeGeneration(generation, successor),
    );
    this.closing = Promise.allSettled([this.closing, ...closing]).then(() => undefined);
    if (this.retired.length > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
