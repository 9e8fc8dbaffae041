import type { ExecuteOptions, Outcome, ResultStream, StatementText } from '@shardloom/spi';
import type { Compiled } from '../compile/compiled.ts';
import { controlBlock } from '../control/blocks.ts';
import { controlImplicit } from '../control/implicit.ts';
import { fillLoad } from '../fill/load.ts';
import type { Client } from '../session/client.ts';
import { runTranslated } from '../translate/run.ts';
import { runCommand } from './command.ts';
import { declareCursor, requireNewCursor, requireServerCursor, useCursor } from './cursor.ts';
import { runLoad } from './load.ts';
import { runPreview } from './preview.ts';
import { runSet } from './set.ts';
import { completed, finishing } from './streams.ts';
import { scan } from './text.ts';
import { runTiers } from './tiers.ts';
import { routeInTurn } from './turn.ts';

export function execute(
  client: Client,
  compiled: Compiled,
  text: StatementText,
  options: ExecuteOptions,
): Promise<Outcome> {
  return compiled.kind === 'translated'
    ? runTranslated({ client, translated: compiled.plan, text, options, execute })
    : executeStored(client, compiled, text, options);
}

async function executeStored(
  client: Client,
  compiled: Exclude<Compiled, { kind: 'translated' }>,
  text: StatementText,
  options: ExecuteOptions,
): Promise<Outcome> {
  const { transaction } = client;
  if (compiled.kind === 'connection') return { kind: 'connection', statement: compiled.ast };
  if (compiled.kind !== 'transaction' && compiled.kind !== 'empty') transaction.requireUsable();
  const begins = compiled.kind === 'transaction' && compiled.ast.action === 'begin';
  if (options.more && !begins && compiled.kind !== 'command') transaction.ensure();

  if (compiled.kind === 'data') {
    const {
      statement: { ast },
      fill,
    } = compiled.plan;
    requireServerCursor(client, ast);
    if (compiled.plan.usesTables) transaction.touch();
    if (ast.kind === 'copy' && ast.direction === 'from' && ast.endpoint === 'client') {
      const load = { client, data: compiled.plan, text, options, execute };
      return fill?.kind === 'load'
        ? fillLoad(load, ast, fill)
        : runLoad(client, compiled.plan, ast, text, options);
    }
  }
  const running = run(client, compiled, text, options);
  const stream = running instanceof Promise ? await running : running;
  // The client must not hear that a statement is done before it is committed and its DDL is seen.
  const settles = transaction.state === 'batch' ? !options.more : compiled.kind === 'command';
  return {
    kind: 'result',
    stream: settles ? finishing(stream, () => transaction.settle().then(() => undefined)) : stream,
    tableless: compiled.kind === 'data' ? !compiled.plan.usesTables : compiled.kind !== 'command',
    last:
      compiled.kind === 'transaction' && 'release' in compiled.ast && compiled.ast.release === true,
  };
}

function run(
  client: Client,
  compiled: Exclude<Compiled, { kind: 'connection' | 'translated' }>,
  text: StatementText,
  options: ExecuteOptions,
): ResultStream | Promise<ResultStream> {
  switch (compiled.kind) {
    case 'data':
      return runTiers({ client, data: compiled.plan, text, options, execute });
    case 'empty':
      return completed('');
    case 'transaction': {
      const control =
        client.database.dialect.transactions === 'blocks' ? controlBlock : controlImplicit;
      return control(client, compiled.ast, text.sql).then(completed);
    }
    case 'set':
      return runSet(client, compiled.ast, text.sql);
    case 'preview':
      return runPreview(client, scan(client.settings.parser, compiled.sql), options, execute);
    case 'cursor':
      return declareCursor(client, compiled, options, execute);
    case 'command': {
      const { ast } = compiled;
      if (ast.kind === 'declareCursor') requireNewCursor(client, ast);
      return (
        (ast.kind === 'cursorCommand' ? useCursor(client, ast, options) : undefined) ??
        routeInTurn(client, ast, text, options).then((routed) =>
          runCommand(client, routed, text, options),
        )
      );
    }
  }
}
