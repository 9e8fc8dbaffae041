import type {
  AdminRow,
  ClientView,
  ExecuteOptions,
  ResultColumn,
  ResultStream,
} from '@shardloom/spi';
import { ConfigError, SqlError } from '@shardloom/spi';
import { diagnosticOf } from '../peers/calls.ts';
import { Grammar, type Recognised } from './grammar.ts';
import { documentIn, operationsFor, type Caller, type System } from './operations.ts';
import { outputsOf, streamOf, table } from './result.ts';
import { stars, withoutSecrets } from './secrets.ts';
import { enlistSpares } from './spares.ts';

/** Runs the statements that plugins have listed. */
export class Administration {
  readonly grammar: Grammar;

  constructor(private readonly system: System) {
    this.grammar = new Grammar(system.kernel.statements);
  }

  describe(recognised: Recognised, client: ClientView): ResultColumn[] | undefined {
    const names = columnsOf(recognised);
    return (
      names && outputsOf(this.system.kernel.dialect, names, client).map(({ column }) => column)
    );
  }

  async run(
    recognised: Recognised,
    options: ExecuteOptions,
    caller: Caller,
  ): Promise<ResultStream> {
    const rows = await this.rowsOf(recognised, caller).catch((error: unknown) => {
      throw error instanceof ConfigError ? new SqlError(diagnosticOf(error)) : error;
    });
    const names = columnsOf(recognised);
    if (!names) return streamOf([], recognised.keywords);
    const { dialect } = this.system.kernel;
    return table(dialect, outputsOf(dialect, names, caller.session, options), rows);
  }

  private async rowsOf(
    { action, database }: Recognised,
    caller: Caller,
  ): Promise<readonly AdminRow[]> {
    const { kernel, follower } = this.system;
    const operations = operationsFor(this.system, caller);
    if (action.kind === 'operate') return (await action.run(operations)) ?? [];
    const name = database ?? operations.database();
    if (action.kind === 'show') {
      const document = withoutSecrets(documentIn(follower.state.databases, name), stars);
      return action.rows(document, await kernel.factsOf(name));
    }
    await operations.change(async (documents) => {
      const document = documentIn(documents, name);
      const facts = await kernel.factsOf(name);
      action.edit(document, facts);
      enlistSpares(document, facts);
    });
    return [];
  }
}

function columnsOf({ action }: Recognised): readonly string[] | undefined {
  return action.kind === 'edit' ? undefined : action.columns;
}
