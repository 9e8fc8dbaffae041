import type { AdminAction, AdminStatement, Session, StatementText, User } from '@shardloom/spi';
import { ConfigError, SqlError } from '@shardloom/spi';
import { tokensOf, type Token } from './tokens.ts';
import { isKeyword, TokenWords } from './words.ts';

export interface Recognised {
  readonly keywords: string;
  readonly action: AdminAction;
  /** The one that FROM names. */
  readonly database: string | undefined;
}

/** Spares nearly all statements the look at their tokens. */
const everyday = /^\s*(?:select|insert|update|delete|begin|commit)\b/i;
const maxLength = 2 ** 20;

/** Tells the plugins' statements from SQL. */
export class Grammar {
  private readonly statements = new Map<string, AdminStatement>();
  /** Each run of words that some statement begins with. */
  private readonly beginnings = new Set<string>();

  constructor(statements: readonly AdminStatement[]) {
    for (const statement of statements) {
      const { keywords } = statement;
      if (this.statements.has(keywords))
        throw new ConfigError(`two plugins have the statement ${keywords}`);
      this.statements.set(keywords, statement);
      const words = keywords.split(' ');
      for (const at of words.keys()) this.beginnings.add(words.slice(0, at + 1).join(' '));
    }
  }

  /** Gives nothing for SQL. Throws if the statement is not the user's to run, or is written wrongly. */
  recognise(sql: string, user: User): Recognised | undefined {
    const statement = this.find(sql);
    if (!statement || (statement.shared && !user.admin)) return undefined;
    if (!user.admin) {
      const message = `permission denied: ${statement.keywords} is for users with "admin: true"`;
      throw new SqlError({ code: '42501', message });
    }
    try {
      return read(statement, sql);
    } catch (error) {
      if (statement.shared && error instanceof SqlError) return undefined;
      throw error;
    }
  }

  /** For a text that SQL's grammar cannot split. Gives nothing if DistSQL is not the reason. */
  split(sql: string, session: Pick<Session, 'split'>): StatementText[] | undefined {
    const parts: { readonly start: number; stop: number; readonly isSql: boolean }[] = [];
    let start = 0;
    const end = (stop: number): void => {
      const text = sql.slice(start, stop);
      const isSql = !this.find(text);
      const last = parts.at(-1);
      if (isSql && last?.isSql) last.stop = stop;
      else if (!tokensOf(text).next().done) parts.push({ start, stop, isSql });
      start = stop + 1;
    };
    for (const token of tokensOf(sql)) if (isKeyword(token, ';')) end(token.start);
    end(sql.length);
    if (parts.every(({ isSql }) => isSql)) return undefined;
    return parts.flatMap((part) =>
      session
        .split(sql.slice(part.start, part.stop))
        .map((statement) => ({ ...statement, offset: part.start + statement.offset })),
    );
  }

  private find(sql: string): AdminStatement | undefined {
    if (everyday.test(sql)) return undefined;
    let found: AdminStatement | undefined;
    let beginning = '';
    for (const { kind, text } of tokensOf(sql)) {
      beginning = `${beginning} ${text.toUpperCase()}`.trimStart();
      if (kind !== 'word' || !this.beginnings.has(beginning)) break;
      found = this.statements.get(beginning) ?? found;
    }
    return found;
  }
}

function read(statement: AdminStatement, sql: string): Recognised {
  const { keywords } = statement;
  if (sql.length > maxLength)
    throw new SqlError({
      code: '54000',
      message: `${keywords} is limited to ${maxLength} characters`,
    });
  const tokens = [...tokensOf(sql)].slice(keywords.split(' ').length);
  while (isKeyword(tokens.at(-1), ';')) tokens.pop();

  function readAll(rest: readonly Token[]): AdminAction {
    const words = new TokenWords(rest, keywords, sql.length);
    const action = statement.read(words);
    words.expectEnd();
    return action;
  }
  const [from, name] = tokens.slice(-2);
  if (isKeyword(from, 'FROM') && /^(?:SHOW|COUNT) /.test(keywords)) {
    const action = readAll(tokens.slice(0, -2));
    if (action.kind === 'show') return { keywords, action, database: name?.text };
  }
  return { keywords, action: readAll(tokens), database: undefined };
}
