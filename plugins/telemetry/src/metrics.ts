import type { ObserverHost } from '@shardloom/spi';
import { collectDefaultMetrics, Counter, Histogram, Registry } from 'prom-client';
import { addGauges } from './gauges.ts';
import type { Sink } from './record.ts';
import type { ObservedSession } from './session.ts';
import { operationOf } from './wording.ts';

const secondsBuckets = [
  0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 60,
];

export interface Metrics extends Sink {
  readonly registry: Registry;
}

export function openMetrics(host: ObserverHost, sessions: ReadonlySet<ObservedSession>): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  addGauges(registry, host, sessions);

  const duration = new Histogram({
    name: 'shardloom_statement_duration_seconds',
    help: 'From the start of a statement to the last of its result.',
    labelNames: ['database', 'operation', 'tier'],
    buckets: secondsBuckets,
    registers,
  });
  const fanOut = new Histogram({
    name: 'shardloom_statement_units',
    help: 'The physical statements that a query or write became.',
    labelNames: ['database'],
    buckets: [1, 2, 4, 8, 16, 32, 64, 256, 1024],
    registers,
  });
  const errors = new Counter({
    name: 'shardloom_statement_errors_total',
    help: 'Statements that failed, by the class of their SQLSTATE.',
    labelNames: ['database', 'class'],
    registers,
  });
  const lookups = new Counter({
    name: 'shardloom_plan_cache_lookups_total',
    help: 'Look-ups in the plan cache.',
    labelNames: ['result'],
    registers,
  });
  const transactions = new Counter({
    name: 'shardloom_transactions_total',
    help: 'Transactions that reached a data source, by how they ended.',
    labelNames: ['outcome', 'sources'],
    registers,
  });

  return {
    registry,
    statement(record, durationMs) {
      const { database, tier, units, failure } = record;
      duration.observe({ database, operation: operationOf(record), tier }, durationMs / 1000);
      if (tier !== 'other' && units > 0) fanOut.observe({ database }, units);
      if (failure !== undefined)
        errors.inc({ database, class: failure === 'abandoned' ? failure : failure.slice(0, 2) });
    },
    lookedUp: (found) => lookups.inc({ result: found ? 'hit' : 'miss' }),
    transaction: (outcome, sources) =>
      transactions.inc({ outcome, sources: sources > 1 ? 'several' : 'one' }),
  };
}
