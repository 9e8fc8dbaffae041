import cluster from 'node:cluster';
import { loadConfig } from '@shardloom/config';
import { Command } from 'commander';
import type { Logger } from 'pino';
import { keepHeapSmall } from './heap.ts';
import { defaultPort, parsePort, runUntilSignal, wholeNumber } from './run.ts';
import { serveIn, type Server } from './serve.ts';
import { startWorkers } from './workers/primary.ts';
import { joinCrew, type Crew } from './workers/worker.ts';
import type { Load } from './start.ts';

interface Flags {
  readonly config: string;
  readonly port?: number;
  readonly host: string;
  readonly workers: number;
}

export function serveCommand(load: Load, logger: Logger): Command {
  async function serveHere({ config, host, port }: Flags, crew?: Crew): Promise<Server> {
    const { configuration, plugins } = await load(config);
    return serveIn(crew, {
      configuration,
      plugins,
      logger: crew ? logger.child({ worker: crew.siblings.index }) : logger,
      host,
      port: port ?? configuration.props.port ?? defaultPort,
    });
  }

  async function run(flags: Flags): Promise<void> {
    keepHeapSmall();
    const crew = cluster.worker && joinCrew(cluster.worker);
    await runUntilSignal(async () => {
      const server =
        crew || flags.workers === 1
          ? await serveHere(flags, crew)
          : await startWorkers(flags.workers, await loadConfig(flags.config), logger);
      if (crew) await crew.ready(server.address);
      else logger.info(server.address, 'Shardloom is ready');
      return server;
    }).finally(() => crew && cluster.worker?.disconnect());
  }

  return new Command('serve')
    .description('run the proxy')
    .requiredOption('--config <dir>', 'the folder with global.yaml and database-*.yaml')
    .option(
      '--port <port>',
      `the port to listen on (default: proxy-default-port, or ${defaultPort})`,
      parsePort,
    )
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--workers <count>', 'the number of processes that serve', wholeNumber(1, 64), 1)
    .action(run);
}
