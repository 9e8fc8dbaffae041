import type { Reach, User } from '@shardloom/spi';
import { Refusal, SqlError } from '@shardloom/spi';
import type { Database } from '../database.ts';

/** The logical databases that one client may use, and the one that it has chosen. */
export class Access {
  chosen: string | undefined;
  /** The one for the running statement, which may have been prepared before the choice. */
  current: string | undefined;
  private readonly catalogName: string | undefined;

  constructor(
    private readonly databases: ReadonlyMap<string, Database>,
    readonly user: User,
  ) {
    this.catalogName = [...databases.values()][0]?.dialect.databases?.catalogName;
  }

  get permitted(): string[] {
    return this.all.filter((name) => permits(this.user, name));
  }

  get all(): string[] {
    return [...this.databases.keys()];
  }

  /** Makes a database current, and gives the one in which to start. */
  choose(name: string | undefined): Database {
    const ownless = name === undefined || name.toLowerCase() === this.catalogName;
    const database = ownless ? this.fallback() : this.open(name);
    this.current = this.chosen = ownless ? name?.toLowerCase() : name;
    return database;
  }

  /** A user who may not use a database does not learn whether it exists. */
  open(name: string): Database {
    if (!permits(this.user, name)) throw denied(name);
    const database = this.databases.get(name);
    if (database) return database;
    throw new SqlError({
      code: '3D000',
      message: `database "${name}" does not exist`,
      schema: name,
    });
  }

  /** Where the statements of a client that has chosen no database run. */
  fallback(): Database {
    const [first] = this.permitted;
    if (first !== undefined) return this.open(first);
    throw new SqlError({ code: '42501', message: `user "${this.user.name}" may use no database` });
  }

  /** The database that a statement has to run in, if it matters. */
  destination({ named, current, system }: Reach): Database | undefined {
    if (system === 'shared' && !this.user.admin && this.user.databases) {
      throw new SqlError({
        code: '42501',
        message:
          'permission denied for a statement that could reach the other databases of a server',
      });
    }
    if (current === 'needed' && this.current === undefined) {
      throw new SqlError({ code: '3D000', message: 'No database selected' });
    }
    const inCatalog = this.current !== undefined && this.current === this.catalogName;
    if (current === 'needed' && inCatalog) {
      throw new Refusal(
        `an unqualified name while ${this.catalogName} is the current database`,
        'Write its database before it.',
      );
    }
    const implied =
      !inCatalog && (current === 'needed' || (current === 'wanted' && named.length === 0));
    const names = new Set([
      ...named,
      ...(implied && this.current !== undefined ? [this.current] : []),
    ]);
    const [first, second] = [...names].map((name) => this.open(name));
    if (!first || !second) return first;
    throw new Refusal(
      `a statement over both "${first.name}" and "${second.name}"`,
      'Query each logical database by itself.',
    );
  }
}

export function permits({ admin, databases }: User, name: string): boolean {
  return admin || !databases || databases.includes(name);
}

export function denied(name: string): SqlError {
  return new SqlError({
    code: '42501',
    message: `permission denied for database "${name}"`,
    schema: name,
  });
}
