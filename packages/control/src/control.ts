import type {
  DatabaseConfig,
  GlobalFacts,
  KernelProps,
  LiveKernel,
  Logger,
  Mode,
} from '@shardloom/spi';
import type { Peers, Session, SessionOptions } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { chosen, Follower } from './change/follower.ts';
import { leadChange } from './change/lead.ts';
import { readContents, type Files } from './change/reader.ts';
import { Gate } from './clients/gate.ts';
import { ControlSession } from './clients/session.ts';
import { openLink, type Connect, type Link } from './link.ts';
import { attend } from './peers/attend.ts';
import { beforeDdl } from './peers/ddl.ts';
import { differences, startingState } from './registry/seed.ts';
import type { Listening } from './registry/view.ts';
import { Administration } from './statements/administration.ts';

export interface ControlOptions<Kernel extends LiveKernel> {
  readonly mode: Mode;
  readonly connect: Connect;
  readonly files: Files;
  readonly global: GlobalFacts;
  readonly logger: Logger;
  /** Which of the processes that share a port, from 0. */
  readonly worker?: number | undefined;
  /** Where it is going to listen, so that it can be replaced even if it dies before that. */
  readonly address?: Omit<Listening, 'worker'> | undefined;
  /** Picks one of the databases' names. No other is opened, and no change can be made from here. */
  readonly choose?: ((names: readonly string[]) => string) | undefined;
  readonly openKernel: (
    databases: readonly DatabaseConfig[],
    props: KernelProps,
    peers: Peers,
  ) => Promise<Kernel>;
}

export interface Control<Kernel extends LiveKernel> {
  readonly kernel: Kernel;
  /** The names of those that it has opened, as they are now. */
  databases(): string[];
  /** As the kernel's, with DistSQL. */
  readonly openSession: (options: SessionOptions) => Promise<Session>;
  /** Tells the others where this process listens. It takes the place of a dead one that listened there. */
  announce(address: Omit<Listening, 'worker'>): Promise<void>;
  /** Closes the kernel too. */
  close(): Promise<void>;
}

/** Joins the proxies that share a registry, and opens a kernel on the rules that they have. */
export async function startControl<Kernel extends LiveKernel>(
  options: ControlOptions<Kernel>,
): Promise<Control<Kernel>> {
  const { mode, logger, worker = 0 } = options;
  const link = await openLink(
    options.connect,
    logger,
    mode.type === 'Cluster' ? undefined : worker,
  );
  const undo = [() => link.mirror.close()];
  async function close(): Promise<void> {
    for (const step of undo.splice(0).reverse()) await step();
  }
  try {
    return { ...(await start(options, link, (step) => undo.push(step))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function start<Kernel extends LiveKernel>(
  options: ControlOptions<Kernel>,
  link: Link,
  onClose: (step: () => Promise<void>) => void,
): Promise<Omit<Control<Kernel>, 'close'>> {
  const { mode, files, global, logger, worker = 0 } = options;
  const { mirror, membership } = link;
  // It joins before it reads anything, so that no change or DDL can pass it by.
  await membership.join(options.address?.port ? { ...options.address, worker } : undefined);
  onClose(() => membership.leave());
  const joined = await mirror.sync();
  const { state, keep } = startingState(link, files, mode);
  const read = readContents(state, files);
  const only = options.choose?.(read.databases.map(({ name }) => name));

  const kernel = await options.openKernel(chosen(read, only), read.props, {
    workerId: (configured) =>
      mode.type === 'Cluster' ? required(membership.workerId, 'a worker id') : configured + worker,
    beforeDdl: (database, isCancelled) =>
      beforeDdl(link, database, isCancelled, () => follower.catchUp()),
  });
  onClose(() => kernel.close());
  const gate = new Gate();
  const follower: Follower = new Follower(
    { kernel, mirror, gate, files, logger, only },
    state,
    read,
  );
  onClose(() => {
    mirror.listener = undefined;
    return follower.close();
  });
  const system = { kernel, link, follower, gate, files, global, isPartial: only !== undefined };
  const administration = new Administration(system);
  await keep();
  attend(system, joined);
  await mirror.sync();
  await follower.catchUp();
  if (mode.type === 'Cluster' && mode.overwrite) {
    const asInFiles = { databases: [...files.documents], variables: {} };
    await leadChange(
      link,
      follower,
      (contents) => void Object.assign(contents, asInFiles),
      () => false,
    );
  }
  for (const warning of differences(follower.state, files)) logger.warn({}, warning);

  return {
    kernel,
    databases: () => chosen(follower.read, only).map(({ name }) => name),
    openSession: async (session) =>
      new ControlSession(await kernel.openSession(session), session, gate, administration),
    async announce(address) {
      membership.listenAt({ ...address, worker });
      await mirror.sync().catch(() => undefined);
    },
  };
}
