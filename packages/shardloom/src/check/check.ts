import type { Configuration } from '@shardloom/config';
import type { Kernel } from '@shardloom/kernel';
import { startProxy } from '@shardloom/proxy';
import { SqlError, type Logger, type Plugin } from '@shardloom/spi';
import { configureTelemetry } from '../observed.ts';
import { proxyOptions } from '../proxy-options.ts';
import { standardPlugins } from '../standard.ts';
import { asRegistered } from '../start.ts';
import { checkTable } from './check-table.ts';
import { counted, linesOf, note, ok, printable, type Finding } from './finding.ts';
import { openDatabase, type Opened } from './open.ts';
import { checkProtected } from './protected.ts';
import { placedTables } from './tables.ts';
import { unfinishedDdl } from './unfinished-ddl.ts';

export interface CheckOptions {
  readonly configuration: Configuration;
  /** In addition to the standard ones. */
  readonly plugins: readonly Plugin[];
  /** Also read every row's sharding keys. */
  readonly placement: boolean;
  readonly print: (line: string) => void;
}

/** Prints its findings as it goes, and gives the number of faults. It changes nothing. */
export async function check(options: CheckOptions): Promise<number> {
  const { placement, print } = options;
  const plugins = [...standardPlugins, ...options.plugins];
  const logged: string[] = [];
  function keep(fields: { dataSource?: string; cause?: string }, message: string): void {
    const { dataSource, cause } = fields;
    logged.push(dataSource && cause ? `${message}: "${dataSource}": ${cause}` : message);
  }
  const logger: Logger = { info: () => undefined, warn: keep, error: keep };
  const configuration = await asRegistered(options.configuration, { plugins, logger });

  const counts = { fault: 0, note: 0, ok: 0 };
  function report(findings: readonly Finding[]): void {
    for (const finding of findings) {
      counts[finding.level]++;
      print(linesOf(finding).join('\n'));
    }
  }

  const opened: Opened[] = [];
  try {
    for (const config of configuration.databases)
      opened.push(await openDatabase(config, { plugins, props: configuration.props, logger }));
    await rehearse(
      opened.flatMap(({ kernel }) => kernel ?? []),
      configuration,
      logger,
    );
    print('Configuration');
    report([
      ok(`read ${configuration.directory}`),
      ...[...configuration.warnings(), ...logged].map(note),
    ]);

    for (const { name, kernel, findings } of opened) {
      print(`\nDatabase ${printable(name)}`);
      report(findings);
      for (const database of kernel?.databases ?? []) {
        report(await unfinishedDdl(database));
        for (const table of placedTables(database))
          report(await checkTable(database, table, placement));
        report(checkProtected(database));
      }
    }
  } finally {
    for (const { kernel } of opened) await kernel?.close();
  }
  print(`\n${counted(counts.fault, 'fault')}, ${counted(counts.note, 'note')}`);
  return counts.fault;
}

/** The protocol, authenticators and certificate are judged as a proxy starts, so one does, briefly. */
async function rehearse(
  kernels: readonly Kernel[],
  configuration: Configuration,
  logger: Logger,
): Promise<void> {
  const [first] = kernels;
  if (!first) return;
  if (configuration.telemetry) configureTelemetry(configuration.telemetry, first.services);
  const dialects = [...new Set(kernels.flatMap((kernel) => kernel.dialects))];
  const openSession = (): Promise<never> =>
    Promise.reject(new SqlError({ code: '57P03', message: 'this is only a check' }));
  const proxy = await startProxy({
    ...proxyOptions({ kernel: { ...first, dialects }, openSession }, configuration, logger),
    host: '127.0.0.1',
    port: 0,
  });
  await proxy.close();
}
