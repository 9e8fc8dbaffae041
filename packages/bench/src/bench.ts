import { availableParallelism, cpus } from 'node:os';
import { startPostgres } from '@shardloom/testkit';
import { Command, Option } from 'commander';
import { pointSelects } from './point-selects.ts';
import { slowClient } from './slow-client.ts';

const flags = new Command('bench')
  .addOption(new Option('--only <name>', 'run one benchmark').choices(['point', 'stream']))
  .option('--rounds <count>', 'interleaved rounds of point selects', Number, 5)
  .option('--seconds <count>', 'the length of each run of point selects', Number, 5)
  .option('--rows <count>', 'rows to stream', Number, 5_000_000)
  .parse()
  .opts<{ only?: string; rounds: number; seconds: number; rows: number }>();

console.log(
  `${availableParallelism()} cores (${cpus()[0]?.model ?? 'unknown'}), Node ${process.version}`,
);
const server = await startPostgres({
  settings: { shared_buffers: '256MB', max_connections: '200', autovacuum: 'off' },
});
if (flags.only !== 'stream') console.table(await pointSelects(server, flags));
if (flags.only !== 'point') console.table(await slowClient(server, flags.rows));
await server.stop();
