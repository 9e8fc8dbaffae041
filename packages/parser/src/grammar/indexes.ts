import type { CreateIndex, DropIndex, Expression } from '@shardloom/ast';
import { gated, rule, type Step } from '../engine/rule.ts';
import { relation } from './from.ts';
import { primary, where } from './hooks.ts';
import { name, qualifiedName } from './names.ts';
import { skipParens } from './skip.ts';

const indexKey = rule('indexKey', (p): Expression => {
  const { start } = p;
  const operand = primary(p);
  const collation = p.after('collate', qualifiedName);
  const { stop } = p;
  const operatorClass = p.sees('<name>') && !p.at('nulls first') && !p.at('nulls last');
  p.when(operatorClass, () => {
    qualifiedName(p);
    p.maybe(skipParens);
  });
  p.maybeOneOf('asc', 'desc');
  p.maybeOneOf('nulls first', 'nulls last');
  return collation ? { kind: 'collate', operand, collation, start, stop } : operand;
});

export const indexKeys: Step<Expression[]> = (p) => p.parens(() => p.list(indexKey));

export const nullsDistinct: Step<unknown> = (p) =>
  p.maybeOneOf('nulls distinct', 'nulls not distinct');

export const createIndex = gated(
  'createIndex',
  (p) => p.at('create index') || p.at('create unique'),
  (p): CreateIndex => {
    const start = p.take('create').startOffset;
    const unique = p.accept('unique');
    p.take('index');
    const concurrently = p.accept('concurrently');
    const index = p.when(p.accept('if not exists') || !p.at('on'), name);
    p.take('on');
    const table = relation(p);
    p.after('using', name);
    const keys = indexKeys(p);
    p.after('include', indexKeys);
    nullsDistinct(p);
    p.after('with', skipParens);
    p.after('tablespace', name);
    return {
      kind: 'createIndex',
      name: index,
      table,
      unique,
      concurrently,
      keys,
      where: where(p),
      start,
      stop: p.stop,
    };
  },
);

export const cascade: Step<boolean> = (p) => p.maybeOneOf('cascade', 'restrict') === 'cascade';

export const dropIndex = gated(
  'dropIndex',
  (p) => p.at('drop index'),
  (p): DropIndex => {
    const { start } = p;
    p.expect('drop index');
    const concurrently = p.accept('concurrently');
    p.accept('if exists');
    const names = p.list(qualifiedName);
    cascade(p);
    return { kind: 'dropIndex', names, concurrently, start, stop: p.stop };
  },
);
