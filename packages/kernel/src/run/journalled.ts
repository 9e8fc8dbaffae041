import type { Completion, Diagnostic, JournalStep } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { submit } from '../journal/submit.ts';
import type { Client } from '../session/client.ts';
import { restater } from './diagnostics.ts';
import type { RoutedCommand } from './route-command.ts';

/**
 * The steps of DDL that goes through the journal. A single step needs no entry, but on a sharded
 * table it must not come between the steps of another statement.
 */
export function journalSteps(
  { database: { journal, layout } }: Client,
  physical: RoutedCommand['physical'],
): JournalStep[] | undefined {
  if (!journal) return undefined;
  const steps = physical.flatMap(({ unit: { dataSource }, sql, prelude, change }) =>
    change ? { dataSource, sql, prelude, change } : [],
  );
  if (steps.length < physical.length) return undefined;
  const isSharded = ({ change }: JournalStep): boolean =>
    change.tables.some(({ logical }) => layout.placements.get(logical)?.kind === 'partitioned');
  return steps.length > 1 || steps.some(isSharded) ? steps : undefined;
}

/** Gives each step's completion, as far as there is one. */
export function runJournalled(
  client: Client,
  { plan, catalog }: Pick<RoutedCommand, 'plan' | 'catalog'>,
  statement: string,
  steps: readonly JournalStep[],
  onNotice: (notice: Diagnostic) => void,
): Promise<readonly (Completion | undefined)[]> {
  const { lease, database, settings } = client;
  // Looking at a node's rows must not begin a transaction there.
  const { autocommit } = database.dialect.settings.roles;
  if (autocommit !== undefined && !settings.autocommit) settings.override(autocommit, undefined);
  return submit(required(database.journal, 'a journal'), lease, {
    statement,
    steps,
    restarts: plan.restarts ?? [],
    voice: ({ dataSource, sql }) => ({
      names: catalog.names(dataSource),
      restate: restater(client, catalog, statement, { unit: { dataSource, nodes: [] }, sql }),
      onNotice,
    }),
  });
}
