import { findAll } from '@shardloom/ast';
import type { Deferral, ResultColumn, ResultStream, Staging } from '@shardloom/spi';
import { Refusal, required, SqlError } from '@shardloom/spi';
import { contextOf } from '../compile/compile.ts';
import { entangle, type Underway } from '../fill/home.ts';
import { showSql, type Physical } from '../run/units.ts';
import { describe, Host } from './host.ts';
import { asPartOfWrite, type Steps } from './writes.ts';

export interface Remainder extends Steps {
  /** Makes its result look like that of the client's own statement. */
  readonly dress: (stream: ResultStream) => ResultStream;
}

export function canFederate({ client: { database }, data, text }: Underway): boolean {
  const { stages, dialect } = database;
  const inParts = text.fetching !== undefined && text.fetching !== 'whole';
  return (
    stages.federate !== undefined && dialect.staging !== undefined && !inParts && !data.verbatim
  );
}

/** Runs a statement's fragments, or adds them to `shown`, and gives what is left of it. */
export async function federate(
  statement: Underway,
  deferral: Deferral,
  shown?: Physical[],
): Promise<Remainder> {
  const { client, text, options } = statement;
  const { settings, database } = client;
  const { stages, dialect, executor } = database;
  if (!shown && !text.federated) showSql(client, text, []);
  // Every later step relies on its being valid, and a mistake gets the server's own error.
  const described = await describe(statement);

  // A cached plan's tree has the literals and positions of some other text.
  const ast = required(settings.parser.parse(text.sql).statements[0], 'a statement');
  const context = contextOf(client, await client.schema.load(), text);
  const bound = stages.bind(ast, text, context);
  const [parameter] = options.parameters ? [] : findAll(ast, 'parameter');
  if (parameter) {
    const message = `there is no parameter ${text.sql.slice(parameter.start, parameter.stop)}`;
    throw new SqlError({ code: '42P02', message, offset: parameter.start });
  }
  const own = { ...statement, data: { ...statement.data, statement: bound } };
  const timely = bound.calls.some(
    ({ name }) => context.catalog.routine(name.name.name)?.behaviour === 'clock',
  );
  if (timely) await entangle(own);
  if (bound.tables.some(({ written }) => written) || findAll(ast, 'locking').length > 0)
    client.transaction.ensure();

  const staging = required(dialect.staging, 'staging')(
    settings.state.current,
    executor.serverSettings,
    ast,
  );
  const host = new Host(own, staging.fetchSettings, shown);
  const federated = await asPartOfWrite(own, staging, () =>
    stages.federate?.(bound, context, host),
  );
  if (!federated) throw new Refusal(deferral.construct, deferral.wayRound);
  for (const [name, value] of federated.settings ?? []) settings.override(name, value);
  const remainder = await host.remainder(federated.sql, federated.held);
  return {
    ...remainder,
    queried: bound.insert !== undefined && !bound.insert.rows,
    before: (federated.before ?? []).map((sql) => () => host.remainder(sql, federated.held)),
    report: federated.report,
    returns: 'returning' in ast && ast.returning.length > 0,
    dress: (stream) => dressed(stream, described, staging),
  };
}

function dressed(
  stream: ResultStream,
  described: readonly ResultColumn[] | undefined,
  staging: Staging,
): ResultStream {
  if (!described) return stream;
  return {
    async read() {
      const event = await stream.read();
      if (event.kind !== 'columns') return event;
      const columns = event.columns.map((column, at) => {
        const model = event.columns.length === described.length ? described[at] : undefined;
        return staging.dress(column, required(model, "a federated column's description"));
      });
      return { kind: 'columns', columns };
    },
    close: () => stream.close(),
  };
}
