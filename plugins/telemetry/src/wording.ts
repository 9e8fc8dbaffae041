import { withoutLiterals } from '@shardloom/spi';
import type { StatementRecord } from './record.ts';

/** A closed list, since a label must not take its values from clients. */
const operations = new Set(
  `SELECT WITH VALUES TABLE INSERT REPLACE UPDATE DELETE MERGE COPY LOAD CALL EXPLAIN SHOW SET
  BEGIN START COMMIT END ROLLBACK SAVEPOINT CREATE ALTER DROP TRUNCATE DECLARE FETCH`.split(/\s+/),
);
const firstWord = /^(?:[\s(]|\/\*[^*]*\*\/|--.*\n)*([a-z]+)/i;
/** Enough for `ALTER TABLE t ADD`, and too few to reach a password. */
const firstWords = /^[a-z]+(?:\s+[\w.]+){0,3}/i;

export function operationOf({ text, preparing }: StatementRecord): string {
  if (preparing) return 'PREPARE';
  const word = firstWord.exec(text?.sql.slice(0, 1000) ?? '')?.[1]?.toUpperCase() ?? '';
  return operations.has(word) ? word : 'OTHER';
}

/**
 * Only in a query or write is every secret sure to be a literal. A command may have one in double
 * quotes, or in none, and a text that failed before it was routed may be anything.
 */
export function textOf(record: StatementRecord): string | undefined {
  const { text, tier, failure } = record;
  if (!text || (tier === 'other' && failure !== undefined)) return undefined;
  const shown = withoutLiterals(text);
  if (tier !== 'other' || /^(select|with|insert|update|delete)\b/i.test(shown)) return shown;
  const [opening = ''] = firstWords.exec(shown) ?? [];
  return opening === shown ? shown : `${opening} ...`;
}
