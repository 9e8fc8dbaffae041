import type { TransactionControl } from '@shardloom/ast';
import type { Parser } from '../engine/parser.ts';
import { gated, rule, type Step } from '../engine/rule.ts';
import { name } from './names.ts';
import { atStatementEnd } from './script.ts';

type Characteristic = 'isolation' | 'read_only' | 'deferrable';

const mode: Step<Characteristic> = (p) =>
  p.cases<Characteristic>({
    'isolation level': () => {
      p.oneOf('serializable', 'repeatable read', 'read committed', 'read uncommitted');
      return 'isolation';
    },
    'read only': () => 'read_only',
    'read write': () => 'read_only',
    deferrable: () => 'deferrable',
    'not deferrable': () => 'deferrable',
  });

/** What a list of modes sets. Its commas are optional. */
export const transactionModes: Step<Characteristic[]> = (p) => {
  const modes = [mode(p)];
  p.while(
    () => !atStatementEnd(p),
    () => {
      p.accept(',');
      modes.push(mode(p));
    },
  );
  return modes;
};

function savepoint(
  p: Parser,
  action: 'savepoint' | 'release' | 'rollbackTo',
  start: number,
): TransactionControl {
  p.when(action !== 'savepoint' && p.sees('<name>', 2), () => p.accept('savepoint'));
  return { kind: 'transaction', action, name: name(p), start, stop: p.stop };
}

const controlWords = ['begin', 'start transaction', 'commit', 'end', 'rollback', 'abort'] as const;

export const transactionControl = gated(
  'transactionControl',
  (p) => !p.at('commit prepared') && !p.at('rollback prepared'),
  (p): TransactionControl => {
    const { start } = p;
    const kind = 'transaction';
    const word = p.oneOf(...controlWords);
    p.when(word !== 'start transaction', () => p.maybeOneOf('work', 'transaction'));
    const begins = word === 'begin' || word === 'start transaction';
    p.when(begins && !atStatementEnd(p), transactionModes);
    if (begins) {
      const form = word === 'begin' ? word : 'start';
      return { kind, action: 'begin', form, start, stop: p.stop };
    }
    const partial = p.when(word === 'rollback', () =>
      p.after('to', () => savepoint(p, 'rollbackTo', start)),
    );
    if (partial) return partial;
    const chain = p.maybeOneOf('and chain', 'and no chain') === 'and chain';
    const action = word === 'commit' || word === 'end' ? 'commit' : 'rollback';
    return { kind, action, chain, start, stop: p.stop };
  },
);

export const savepointControl = rule('savepointControl', (p): TransactionControl => {
  const { start } = p;
  return savepoint(p, p.oneOf('savepoint', 'release'), start);
});
