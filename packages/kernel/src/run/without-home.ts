import { findAll } from '@shardloom/ast';
import { SqlError } from '@shardloom/spi';
import type { DataPlan } from '../compile/data-plan.ts';
import type { Database } from '../database.ts';
import type { Client } from '../session/client.ts';

/** No connection could be had, so nothing was sent. */
export function isUnreachable(error: unknown): boolean {
  return error instanceof SqlError && error.diagnostic.code === '08001';
}

/** Handles a failure to reach home by trying the other sources in turn. */
export function elsewhere<Result>(
  { home, schema }: Database,
  attempt: (dataSource: string) => Promise<Result> | Result | undefined,
): (error: unknown) => Promise<Result> {
  return async (error) => {
    if (!isUnreachable(error)) throw error;
    for (const dataSource of schema.current.catalog.dataSources) {
      try {
        const result = dataSource === home ? undefined : await attempt(dataSource);
        if (result !== undefined) return result;
      } catch (other) {
        if (!isUnreachable(other)) throw other;
      }
    }
    throw error;
  };
}

/** Connects home or, failing that, any source, and gives its name. */
export async function connectAny({
  database,
  lease,
}: Pick<Client, 'database' | 'lease'>): Promise<string> {
  const connect = async (dataSource: string): Promise<string> => {
    await lease.connect([dataSource]);
    return dataSource;
  };
  return connect(database.home).catch(elsewhere(database, connect));
}

/** Whether a statement goes home only for want of a reason to go anywhere else. */
export function runsAnywhere(
  { statement: { ast, tables, calls, hint }, catalog, effects, fill }: DataPlan,
  { dialect: { semantics } }: Database,
): boolean {
  const isPortable = (name: string): boolean => {
    const routine = catalog.routine(name);
    return routine !== undefined && routine.code === undefined && routine.behaviour !== 'local';
  };
  return (
    (ast.kind === 'query' || ast.kind === 'set') &&
    !fill &&
    !effects?.pins &&
    hint('DATA_SOURCE_NAME') === undefined &&
    tables.every(({ table, written }) => table.placement.kind === 'replicated' && !written) &&
    calls.every(({ name }) => isPortable(name.name.name)) &&
    findAll(ast, 'locking').length === 0 &&
    findAll(ast, 'cast').every(({ type }) => semantics.declaredType(type) !== 'objectId')
  );
}
