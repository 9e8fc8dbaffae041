import type { ClientFacts, ResultStream, Session } from '@shardloom/spi';
import { owner } from '../library/defaults.ts';

// A front end keeps these for its client, and the command line has none.

/** What the last statement left behind. */
type History = Pick<ClientFacts, 'rowCount' | 'foundRows' | 'warningCount'>;

export const noHistory: History = { rowCount: 0, foundRows: 0, warningCount: 0 };

export function factsOf(session: Session, last: History): ClientFacts {
  return {
    ...last,
    connectionId: 1,
    user: `${owner.name}@localhost`,
    // An error ends the command.
    errorCount: 0,
    database: session.database,
    databases: session.databases,
    inTransaction: session.transaction !== 'none',
  };
}

export function watch(
  stream: ResultStream,
  last: History,
  onDone: (next: History) => void,
): ResultStream {
  let isQuery = false;
  return {
    async read() {
      const event = await stream.read();
      isQuery ||= event.kind === 'columns';
      if (event.kind !== 'done') return event;
      const { rows = 0, found = isQuery ? rows : last.foundRows, warnings = 0 } = event;
      onDone({ rowCount: isQuery ? -1 : rows, foundRows: found, warningCount: warnings });
      return event;
    },
    close: () => stream.close(),
  };
}
