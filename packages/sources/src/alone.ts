import type { Statement } from '@shardloom/ast';
import type {
  ExecuteOptions,
  MountHost,
  Outcome,
  Prepared,
  Session,
  SessionOptions,
} from '@shardloom/spi';
import type { Settings, SqlParser, StatementText } from '@shardloom/spi';
import { Refusal, required, SqlError } from '@shardloom/spi';
import { completed, constantRows, resultOf } from './result.ts';

/**
 * Stands in for the database's session where a logical database has only sources. Nothing can be
 * written, so transactions and settings are acknowledged and have no effect.
 */
export class SessionAlone implements Session {
  transaction: Session['transaction'] = 'none';
  transactionsEnded = 0;
  readonly broken = false;
  readonly serverSettings: Settings;
  readonly settings: Settings;
  readonly database: string;
  readonly databases: readonly string[];
  private readonly parser: SqlParser;

  constructor(
    private readonly host: MountHost,
    { user, settings }: SessionOptions,
  ) {
    const { database } = host;
    if (!user.admin && user.databases && !user.databases.includes(database))
      throw new SqlError({
        code: '42501',
        message: `permission denied for database "${database}"`,
        schema: database,
      });
    this.serverSettings = host.dialect.sources.announced;
    this.settings = new Map([...settings].filter(([name]) => name.startsWith('character_set')));
    this.database = database;
    this.databases = [database];
    this.parser = host.parserFor(this.settings, this.serverSettings);
  }

  use(database: string): void {
    if (database !== this.database)
      throw new SqlError({
        code: '3D000',
        message: `database "${database}" does not exist`,
        schema: database,
      });
  }

  split(sql: string): StatementText[] {
    const { statement, rest } = this.first(sql);
    const statements = [statement];
    for (let more = rest; more !== undefined;) {
      const next = this.first(more);
      statements.push(next.statement);
      more = next.rest;
    }
    return statements;
  }

  first(whole: string): ReturnType<Session['first']> {
    const { stop, next } = this.parser.firstStatement(whole);
    const sql = this.parser.openComments(whole.slice(0, stop));
    return {
      statement: { sql, offset: 0, fingerprint: this.parser.fingerprint(sql) },
      rest: next === undefined ? undefined : whole.slice(next),
    };
  }

  prepare(sql: string, parameterTypes: readonly number[]): Promise<Prepared> {
    return Promise.resolve({
      statement: required(this.split(sql)[0], 'a statement'),
      parameterTypes,
      columns: undefined,
    });
  }

  async execute({ sql }: StatementText, options: ExecuteOptions): Promise<Outcome> {
    const [ast] = this.parser.parse(sql).statements;
    if (
      ast?.kind === 'use' ||
      ast?.kind === 'kill' ||
      (ast?.kind === 'show' && /warnings|errors/.test(ast.subject))
    )
      return { kind: 'connection', statement: ast };
    if (ast?.kind !== 'show' || !/^(databases|variables)$/.test(ast.subject))
      return {
        kind: 'result',
        stream: completed({
          kind: 'done',
          command: ast ? this.acknowledge(ast, sql) : '',
          rows: undefined,
        }),
      };
    const [names, rows] =
      ast.subject === 'databases'
        ? [['Database'], (options.facts?.databases ?? this.databases).map((name) => [name])]
        : [
            ['Variable_name', 'Value'],
            [...this.serverSettings].filter(
              ([name]) => ast.like?.kind !== 'literal' || ast.like.value === name,
            ),
          ];
    const client = {
      mounts: this.host,
      session: this,
      options,
      signal: new AbortController().signal,
    };
    return { kind: 'result', stream: await resultOf(client, constantRows(names, rows)) };
  }

  fail(): Promise<void> {
    return Promise.resolve();
  }

  endBatch(): undefined {
    return undefined;
  }

  cancel(): void {
    // It answers everything at once.
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  /** Gives the command's tag. */
  private acknowledge(ast: Statement, sql: string): string {
    const recodes =
      ast.kind === 'set' &&
      ast.names.some((name) => /^(character_set|client_encoding)/.test(name)) &&
      !/utf-?8|null/i.test(sql);
    if (ast.kind === 'set' && !recodes) return 'SET';
    if (ast.kind !== 'transaction')
      throw new Refusal(
        `this statement in "${this.database}", which has only sources`,
        'Query its tables, in UTF-8, or give it a database by REGISTER STORAGE UNIT.',
      );
    if (ast.action === 'begin') this.transaction = 'open';
    if (ast.action !== 'commit' && ast.action !== 'rollback')
      return ast.action === 'begin' ? 'BEGIN' : 'SET';
    this.transaction = 'none';
    this.transactionsEnded++;
    return ast.action.toUpperCase();
  }
}
