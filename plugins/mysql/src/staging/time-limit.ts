import type { Statement } from '@shardloom/ast';
import type { Settings, TimeLimit } from '@shardloom/spi';
import { settingText } from '../setting-text.ts';

/** MariaDB times every statement in seconds, and MySQL only queries, in milliseconds. */
export function timeLimit(settings: Settings, { kind }: Statement): TimeLimit | undefined {
  const seconds = Number(settingText(settings, 'max_statement_time'));
  if (seconds > 0) {
    const message = 'Query execution was interrupted (max_statement_time exceeded)';
    return { ms: 1000 * seconds, error: { code: '70100', message, extra: { errno: '1969' } } };
  }
  const ms = Number(settingText(settings, 'max_execution_time'));
  const message = 'Query execution was interrupted, maximum statement execution time exceeded';
  return ms > 0 && kind === 'query'
    ? { ms, error: { code: 'HY000', message, extra: { errno: '3024' } } }
    : undefined;
}
