import type { Logger } from '@shardloom/spi';
import type { Sink, StatementRecord } from './record.ts';
import { operationOf, textOf } from './wording.ts';

const rounded = (ms: number): number => Math.round(ms * 10) / 10;

export function slowLog(seconds: number, logger: Logger): Sink {
  return {
    statement(record, durationMs) {
      if (durationMs < 1000 * seconds) return;
      const { caller, database, tier, units, rows, failure } = record;
      const fields = {
        ms: rounded(durationMs),
        database,
        user: caller.user,
        client: caller.address,
        connection: caller.id,
        operation: operationOf(record),
        sql: textOf(record),
        tier,
        units,
        rows,
        failure,
        ...whereTimeWent(record, record.start + durationMs),
      };
      logger.warn(fields, 'slow query');
    },
  };
}

function whereTimeWent({ steps }: StatementRecord, end: number): object {
  let waitMs = 0;
  let slowest: { dataSource: string; ms: number } | undefined;
  for (const { name, start, stop = end, target } of steps) {
    const ms = rounded(stop - start);
    if (name === 'connect') waitMs += ms;
    if (target && ms >= (slowest?.ms ?? 0)) slowest = { dataSource: target.dataSource, ms };
  }
  return { waitMs: rounded(waitMs), slowestUnit: slowest };
}
