import type { TransactionControl } from '@shardloom/ast';
import type { Parser } from '../../engine/parser.ts';
import { name } from './names.ts';
import { gated, rule } from './rules.ts';

const kind = 'transaction';

export const begin = gated(
  'begin',
  (p) => p.at('start transaction') || (p.at('begin') && !p.at('not', 2)),
  (p): TransactionControl => {
    const { start } = p;
    const form =
      p.oneOf('start transaction', 'begin work', 'begin') === 'start transaction'
        ? 'start'
        : 'begin';
    const modes = p.when(form === 'start' && (p.at('with') || p.at('read')), () =>
      p.list(() => p.oneOf('with consistent snapshot', 'read only', 'read write')),
    );
    p.require(!modes?.includes('read only') || !modes.includes('read write'));
    const snapshot = modes?.includes('with consistent snapshot');
    const given = {
      ...(snapshot && { snapshot }),
      ...(modes?.includes('read only') && { access: 'readOnly' as const }),
      ...(modes?.includes('read write') && { access: 'readWrite' as const }),
    };
    return { kind, action: 'begin', form, ...given, start, stop: p.stop };
  },
);

function savepointNamed(
  p: Parser,
  action: 'savepoint' | 'release' | 'rollbackTo',
  start: number,
): TransactionControl {
  return { kind, action, name: name(p), start, stop: p.stop };
}

export const end = rule('end', (p): TransactionControl => {
  const { start } = p;
  const action = p.oneOf('commit', 'rollback');
  p.accept('work');
  const partial = p.when(action === 'rollback', () =>
    p.after('to', () => {
      p.when(p.sees('<name>', 2), () => p.accept('savepoint'));
      return savepointNamed(p, 'rollbackTo', start);
    }),
  );
  if (partial) return partial;
  const chain = p.maybeOneOf('and chain', 'and no chain') === 'and chain';
  p.require(!chain || !p.at('release'));
  const release = p.maybeOneOf('release', 'no release') === 'release';
  return { kind, action, chain, ...(release && { release }), start, stop: p.stop };
});

export const savepoint = rule('savepoint', (p): TransactionControl => {
  const { start } = p;
  const sets = p.oneOf('savepoint', 'release savepoint') === 'savepoint';
  return savepointNamed(p, sets ? 'savepoint' : 'release', start);
});
