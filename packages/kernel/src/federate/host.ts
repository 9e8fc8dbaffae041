import { randomUUID } from 'node:crypto';
import type { FederationHost, Fetching, Rendered, ResultStream, Settings } from '@shardloom/spi';
import { cancelled, Deferral, readAll } from '@shardloom/spi';
import { rephrased, resultOf, type Underway } from '../fill/home.ts';
import { describeData } from '../run/describe.ts';
import { routeData } from '../run/route.ts';
import { StatementValues } from '../run/text.ts';
import type { Physical } from '../run/units.ts';
import { Cap } from './cap.ts';
import { readTyped, runAhead } from './writes.ts';

/** Serves one federated statement. */
export class Host implements FederationHost {
  readonly sql: string;
  readonly values: StatementValues;
  readonly looking: boolean;
  /** No text of the client's, and no staged value, can be taken for a parameter. */
  private readonly marker = randomUUID();
  private readonly cap: Cap;
  private fragments = 0;

  /** `shown` collects the fragments of a statement that is only looked at. */
  constructor(
    private readonly statement: Underway,
    private readonly fetchSettings: Settings | undefined,
    private readonly shown: Physical[] | undefined,
  ) {
    const { client, text, options } = statement;
    this.cap = new Cap(client);
    this.sql = text.sql;
    this.values = new StatementValues(client, text, options);
    this.looking = shown !== undefined;
  }

  parameter(index: number): string {
    return `${this.marker}:${index};`;
  }

  async spreads(sql: string): Promise<boolean> {
    const { client, data, text, options } = await this.compile(sql, 'partial');
    if (data.fill) return false;
    try {
      const values = new StatementValues(client, text, options);
      const units = data.route([], values).length > 1 ? 'many' : 'one';
      data.variant({ units, fixClock: true }, text);
      return true;
    } catch (error) {
      if (error instanceof Deferral) return false;
      throw error;
    }
  }

  async describe(sql: string): ReturnType<FederationHost['describe']> {
    return (await describe(await this.compile(sql, 'partial'))) ?? [];
  }

  fetch(sql: string, how: Fetching): ReturnType<FederationHost['fetch']> {
    return this.run(sql, how, undefined, async (stream) => {
      return (await readAll(stream, this.statement.client.database.dialect)).rows;
    });
  }

  read(sql: string, settings: Settings): ReturnType<FederationHost['read']> {
    const { dialect } = this.statement.client.database;
    return this.run(sql, 'whole', settings, (stream) => readTyped(stream, dialect));
  }

  command(sql: string): Promise<void> {
    return runAhead(this.statement, sql);
  }

  /** With `typed`, the settings that it needs besides, the query is prepared. */
  private async run<Result>(
    sql: string,
    how: Fetching,
    typed: Settings | undefined,
    read: (stream: ResultStream) => Promise<Result>,
  ): Promise<Result> {
    const { client } = this.statement;
    const { lease, settings, database } = client;
    if (client.cancelled) throw cancelled();
    const before = lease.settings;
    const { rowLimit } = database.dialect.settings.roles;
    if (rowLimit !== undefined && before.has(rowLimit)) settings.override(rowLimit, undefined);
    for (const [name, value] of [...(this.fetchSettings ?? []), ...(typed ?? [])])
      settings.override(name, value);
    try {
      const fragment = await this.compile(sql, how);
      // Plain text is one round trip, where preparing may be more.
      const { parameters } = fragment.options;
      const options = {
        ...fragment.options,
        parameters: parameters?.length ? parameters : typed && [],
      };
      const watch = this.cap.watch(fragment.text.sql);
      return await resultOf({ ...fragment, options }, (stream) => read(watch(stream)));
    } finally {
      lease.settings = before;
    }
  }

  async show(sql: string): Promise<void> {
    const { client, data, text, options } = await this.compile(sql, 'partial');
    const label = ` /* fragment ${++this.fragments} */`;
    for (const { unit, sql } of (await routeData(client, data, text, options)).physical)
      this.shown?.push({ unit, sql: sql + label });
  }

  /** The statement that takes the place of the client's. */
  remainder(sql: string, held?: boolean): Promise<Underway> {
    const { filled, sql: from, fetching } = this.statement.text;
    const marks = {
      filled: { from: filled?.from ?? from, fresh: filled?.fresh },
      fetching,
      federated: true,
      held,
    };
    return rephrased(this.statement, this.numbered(sql), marks);
  }

  private compile(sql: string, fetching: Fetching): Promise<Underway> {
    const hints = this.sql.slice(0, this.statement.data.statement.ast.start);
    const filled = { from: this.statement.text.filled?.from ?? this.sql, fresh: undefined };
    return rephrased(this.statement, this.numbered(hints + sql), {
      filled,
      fetching,
      federated: true,
    });
  }

  private numbered(sql: string): Rendered {
    const { syntax } = this.statement.client.database.dialect;
    const parameters: number[] = [];
    const places = new Map<number, number>();
    const written = sql.replace(new RegExp(`${this.marker}:(\\d+);`, 'g'), (_, digits: string) => {
      const index = Number(digits);
      const known = syntax.numberedPlaceholders ? places.get(index) : undefined;
      const place = known ?? parameters.push(index) - 1;
      places.set(index, place);
      return syntax.placeholder(place);
    });
    return { sql: written, parameters };
  }
}

/** Has the shells check a statement, and gives the columns that one database would return. */
export async function describe({
  client,
  data,
  text,
  options,
}: Underway): Promise<Awaited<ReturnType<typeof describeData>>['columns']> {
  const types = options.parameters?.map(({ type }) => type) ?? [];
  const { columns } = await describeData(client, data, text, types);
  if (client.transaction.state === 'none') client.lease.release();
  return columns;
}
