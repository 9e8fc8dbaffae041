import { createKernel, type Kernel, type KernelOptions } from '@shardloom/kernel';
import type { DatabaseConfig, ExecutorOptions, OpenExecutor } from '@shardloom/spi';
import { messageOf, noSettings, SqlError } from '@shardloom/spi';
import { standardStages } from '../standard.ts';
import { fault, note, ok, type Finding } from './finding.ts';

export interface Opened {
  readonly name: string;
  /** Unset if a data source could not be reached or read. */
  readonly kernel: Kernel | undefined;
  readonly findings: readonly Finding[];
}

/**
 * Opens one logical database as `serve` would. That stops at the first data source that fails, so
 * all of them are tried beforehand. A mistake in the configuration is thrown.
 */
export async function openDatabase(
  config: DatabaseConfig,
  options: Pick<KernelOptions, 'plugins' | 'props' | 'logger'>,
): Promise<Opened> {
  const { name } = config;
  const findings: Finding[] = [];
  const anyFault = (): boolean => findings.some(({ level }) => level === 'fault');
  const openExecutor: OpenExecutor = async (executor) => {
    findings.push(...(await Promise.all(executor.sources.map(reach))));
    if (!anyFault()) return standardStages.openExecutor(executor);
    await Promise.all(executor.sources.map(({ driver }) => driver.close()));
    throw new SqlError({ code: '08001', message: 'a data source cannot be reached' });
  };

  try {
    const stages = { ...standardStages, openExecutor };
    const kernel = await createKernel({ ...options, stages, databases: [config], readOnly: true });
    return { name, kernel, findings };
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    findings.push(anyFault() ? note('its tables were not checked') : fault(error.message));
    return { name, kernel: undefined, findings };
  }
}

async function reach({
  config,
  driver,
  replica,
}: ExecutorOptions['sources'][number]): Promise<Finding> {
  const source = `${replica ? 'replica' : 'data source'} "${config.name}" at ${driver.address}`;
  try {
    (await driver.connect(noSettings)).close();
    return ok(`reached ${source}`);
  } catch (error) {
    // The proxy starts without a replica, and reads elsewhere until it is back.
    return (replica ? note : fault)(`cannot reach ${source}: ${messageOf(error)}`);
  }
}
