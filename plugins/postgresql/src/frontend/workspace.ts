import { SqlError } from '@shardloom/spi';
import type { Completion, Session } from '@shardloom/spi';
import { dropsStatements } from '../wire/results.ts';
import { Cursor } from './cursor.ts';
import { deallocatedName } from './prepared.ts';
import type { Portal, Statement } from './prepared.ts';

const deallocated: Completion = { kind: 'done', command: 'DEALLOCATE', rows: undefined };

/** A client's statements and portals, with the lifetimes that PostgreSQL gives them. */
export class Workspace {
  readonly #statements = new Map<string, Statement>();
  /** The unnamed ones are replaced for nearly every statement, which is cheaper outside a map. */
  #unnamedStatement: Statement | undefined;
  readonly #portals = new Map<string, Portal>();
  #unnamedPortal: Portal | undefined;
  #transactionsEnded: number;

  constructor(private readonly session: Session) {
    this.#transactionsEnded = session.transactionsEnded;
  }

  statement(name: string): Statement {
    const statement = name === '' ? this.#unnamedStatement : this.#statements.get(name);
    if (statement !== undefined) return statement;
    const what = name === '' ? 'unnamed prepared statement' : `prepared statement "${name}"`;
    throw new SqlError({ code: '26000', message: `${what} does not exist` });
  }

  addStatement(statement: Statement): void {
    const { name } = statement;
    if (this.#statements.has(name)) {
      throw new SqlError({ code: '42P05', message: `prepared statement "${name}" already exists` });
    }
    if (name === '') this.#unnamedStatement = statement;
    else this.#statements.set(name, statement);
  }

  closeStatement(name: string): void {
    if (name === '') this.#unnamedStatement = undefined;
    else this.#statements.delete(name);
  }

  /** Runs a DEALLOCATE of a statement that Parse made, which no database has heard of. */
  deallocate(sql: string): Completion | undefined {
    if (this.#statements.size === 0 || this.session.transaction === 'failed') return undefined;
    const name = deallocatedName(sql);
    return name !== undefined && this.#statements.delete(name) ? deallocated : undefined;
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
    if (completion !== undefined && dropsStatements(completion)) this.#statements.clear();
    if (this.#transactionsEnded === this.session.transactionsEnded) return;
    this.#transactionsEnded = this.session.transactionsEnded;
    this.closePortals();
  }

  #findPortal(name: string): Portal | undefined {
    return name === '' ? this.#unnamedPortal : this.#portals.get(name);
  }
}
