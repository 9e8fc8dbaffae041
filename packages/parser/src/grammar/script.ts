import type { Script, Statement } from '@shardloom/ast';
import { rule, type Step } from '../engine/rule.ts';
import { statement } from './hooks.ts';

export const atStatementEnd: Step<boolean> = (p) => p.at(';') || p.sees('<end>');

export const script = rule('script', (p): Script => {
  const statements: Statement[] = [];
  p.list(() => p.when(!atStatementEnd(p), () => statements.push(statement(p))), ';');
  return { kind: 'script', statements, start: 0, stop: p.take('<end>').stop };
});
