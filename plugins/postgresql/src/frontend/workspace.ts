import { SqlError } from '@shardloom/spi';
import type { Completion, Limits, Session } from '@shardloom/spi';
import { dropsStatements } from '../wire/results.ts';
import { Cursor } from './cursor.ts';
import { deallocatedName } from './prepared.ts';
import type { Portal, Statement } from './prepared.ts';

const leastBudget = 64 * 1024 * 1024;
const deallocated: Completion = { kind: 'done', command: 'DEALLOCATE', rows: undefined };

/** A client's statements and portals, with the lifetimes that PostgreSQL gives them. */
export class Workspace {
  readonly #statements = new Map<string, Statement>();
  /** The unnamed ones are replaced for nearly every statement, which is cheaper outside a map. */
  #unnamedStatement: Statement | undefined;
  readonly #portals = new Map<string, Portal>();
  #unnamedPortal: Portal | undefined;
  #transactionsEnded: number;
  /** The length of all the named statements' text. */
  #size = 0;

  constructor(
    private readonly session: Session,
    private readonly limits: Limits,
  ) {
    this.#transactionsEnded = session.transactionsEnded;
  }

  statement(name: string): Statement {
    const statement = name === '' ? this.#unnamedStatement : this.#statements.get(name);
    if (statement !== undefined) return statement;
    const what = name === '' ? 'unnamed prepared statement' : `prepared statement "${name}"`;
    throw new SqlError({ code: '26000', message: `${what} does not exist` });
  }

  /** Comes before each attempt to prepare. */
  requireRoom(name: string, text: string): void {
    if (name === '' || this.#statements.has(name)) return;
    const { preparedStatements, packetBytes } = this.limits;
    const budget = Math.max(leastBudget, packetBytes);
    if (this.#statements.size < preparedStatements && this.#size + text.length <= budget) return;
    throw tooMany(`${preparedStatements} prepared statements, or ${budget} bytes of them`);
  }

  addStatement(statement: Statement): void {
    const { name } = statement;
    if (this.#statements.has(name)) {
      throw new SqlError({ code: '42P05', message: `prepared statement "${name}" already exists` });
    }
    if (name === '') this.#unnamedStatement = statement;
    else {
      this.#statements.set(name, statement);
      this.#size += statement.text.length;
    }
  }

  closeStatement(name: string): void {
    if (name === '') this.#unnamedStatement = undefined;
    else this.#forget(name);
  }

  /** Runs a DEALLOCATE of a statement that Parse made, which no database has heard of. */
  deallocate(sql: string): Completion | undefined {
    if (this.#statements.size === 0 || this.session.transaction === 'failed') return undefined;
    const name = deallocatedName(sql);
    return name !== undefined && this.#forget(name) ? deallocated : undefined;
  }

  portal(name: string): Portal {
    const portal = this.#findPortal(name);
    if (portal !== undefined) return portal;
    throw new SqlError({ code: '34000', message: `portal "${name}" does not exist` });
  }

  addPortal(name: string, portal: Portal): void {
    if (this.#portals.has(name)) {
      throw new SqlError({ code: '42P03', message: `cursor "${name}" already exists` });
    }
    const { preparedStatements } = this.limits;
    if (name !== '' && this.#portals.size >= preparedStatements)
      throw tooMany(`${preparedStatements} portals`);
    this.closePortal(name);
    if (name === '') this.#unnamedPortal = portal;
    else this.#portals.set(name, portal);
  }

  closePortal(name: string): void {
    const state = this.#findPortal(name)?.state;
    if (state instanceof Cursor) state.close();
    if (name === '') this.#unnamedPortal = undefined;
    else this.#portals.delete(name);
  }

  closePortals(): void {
    this.closePortal('');
    if (this.#portals.size > 0) for (const name of this.#portals.keys()) this.closePortal(name);
  }

  /** Drops what the last step has ended. */
  sweep(completion?: Completion): void {
    if (completion !== undefined && dropsStatements(completion)) {
      this.#statements.clear();
      this.#size = 0;
    }
    if (this.#transactionsEnded === this.session.transactionsEnded) return;
    this.#transactionsEnded = this.session.transactionsEnded;
    this.closePortals();
  }

  #forget(name: string): boolean {
    this.#size -= this.#statements.get(name)?.text.length ?? 0;
    return this.#statements.delete(name);
  }

  #findPortal(name: string): Portal | undefined {
    return name === '' ? this.#unnamedPortal : this.#portals.get(name);
  }
}

function tooMany(limit: string): SqlError {
  return new SqlError({
    code: '53400',
    message: `a connection cannot keep more than ${limit}`,
    hint: 'Close some, or raise proxy-frontend-max-prepared-statements.',
  });
}
