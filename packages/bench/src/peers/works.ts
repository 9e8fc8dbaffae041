import type { Engine } from '@shardloom/e2e';
import { pgbenchScript, repeating, sysbenchScript, type Generator } from './generators.ts';
import { copies, multiRowInserts } from './loads.ts';
import { facts, loaded, sbtest } from './tables.ts';

export interface Work {
  readonly name: string;
  readonly clients: number;
  readonly generate: Generator;
  /** Runs before each measurement. */
  readonly reset?: string;
}

const clients = 8;

export function worksFor(engine: Engine): Work[] {
  const { protocol } = engine;
  const oltp = (script: string, ...args: string[]): Generator =>
    sysbenchScript(protocol, [script, `--table-size=${sbtest.rows}`, '--auto_inc=off', ...args]);
  const account =
    '\\set aid random(1, 200000)\nSELECT abalance FROM pgbench_accounts WHERE aid = :aid;';
  const points: Record<string, Generator> =
    protocol === 'postgresql'
      ? Object.fromEntries(
          ['simple', 'prepared'].map((mode) => [mode, pgbenchScript(account, mode, 0.05)]),
        )
      : {
          // By default sysbench passes over deadlocks and timeouts, which would hide a fault.
          text: oltp('oltp_point_select', '--mysql-ignore-errors=', '--db-ps-mode=disable'),
          prepared: oltp('oltp_point_select', '--mysql-ignore-errors='),
        };
  const reset = `TRUNCATE TABLE ${loaded.name}`;
  const totals = `SELECT kind, count(*), sum(amount) FROM ${facts.name} GROUP BY kind`;
  const heavy: Omit<Work, 'clients'>[] = [
    { name: 'scan', generate: repeating(protocol, `SELECT * FROM ${facts.name}`) },
    { name: 'GROUP BY', generate: repeating(protocol, totals) },
    { name: 'INSERT', generate: multiRowInserts(engine), reset },
    ...(protocol === 'postgresql' ? [{ name: 'COPY', generate: copies(), reset }] : []),
  ];
  return [
    ...Object.entries(points).map(([mode, generate]) => ({
      name: `point select, ${mode}`,
      clients,
      generate,
    })),
    { name: 'read-write', clients, generate: oltp('oltp_read_write') },
    // Eight such clients leave no core free, so only one shows what shards gain by working at once.
    ...heavy.flatMap((work) => [
      { ...work, clients },
      { ...work, name: `${work.name}, one client`, clients: 1 },
    ]),
  ];
}
