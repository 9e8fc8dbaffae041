import type { CursorCommand, CursorMove, DeclareCursor } from '@shardloom/ast';
import type { Parser } from '../../engine/parser.ts';
import { rule } from '../../engine/rule.ts';
import { name } from '../../grammar/names.ts';
import { query } from '../../grammar/queries.ts';
import { atStatementEnd } from '../../grammar/script.ts';

export const declareCursor = rule('declareCursor', (p): DeclareCursor => {
  const start = p.take('declare').startOffset;
  const cursor = name(p);
  const options: string[] = [];
  p.while(
    () => !p.at('cursor'),
    () => options.push(p.oneOf('binary', 'asensitive', 'insensitive', 'no scroll', 'scroll')),
  );
  p.take('cursor');
  const hold = p.maybeOneOf('with hold', 'without hold') === 'with hold';
  p.take('for');
  return {
    kind: 'declareCursor',
    name: cursor,
    binary: options.includes('binary'),
    scroll: options.includes('no scroll') ? false : options.includes('scroll') || undefined,
    hold,
    query: query(p),
    start,
    stop: p.stop,
  };
});

export const cursorCommand = rule('cursorCommand', (p): CursorCommand => {
  const { start } = p;
  const command = p.oneOf('fetch', 'move', 'close');
  const move = p.when(command !== 'close', direction);
  const all = command === 'close' && p.at('all');
  p.when(all, () => p.take('all'));
  const cursor = p.when(!all, name);
  return { kind: 'cursorCommand', command, name: cursor, move, start, stop: p.stop };
});

/** The cursor's name comes last, and may be any of the words that say where to go. */
function direction(p: Parser): CursorMove {
  const beforeName = (): boolean => !atStatementEnd(p, 2);
  const way = p.when(beforeName(), () =>
    p.maybeOneOf('next', 'prior', 'first', 'last', 'absolute', 'relative', 'forward', 'backward'),
  );
  const jumps = way === 'absolute' || way === 'relative';
  const counts = way === undefined || way === 'forward' || way === 'backward';
  const count = p.when(jumps || (counts && beforeName() && !p.at('from') && !p.at('in')), () => {
    const all = p.when(!jumps, () => p.accept('all'));
    const sign = p.when(!all, () => p.maybeOneOf('+', '-')) ?? '';
    return p.when(!all, () => Number(sign + p.take('<integer>').image)) ?? Infinity;
  });
  p.maybeOneOf('from', 'in');
  const rows = count ?? 1;
  if (way === 'first' || way === 'last')
    return { way: 'absolute', count: way === 'first' ? 1 : -1 };
  if (jumps) return { way, count: rows };
  return { way: 'forward', count: way === 'prior' || way === 'backward' ? -rows : rows };
}
