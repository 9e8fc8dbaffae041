import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Endpoint } from '@shardloom/testkit';
import type { Engine } from '../engines.ts';
import { runShardloom } from '../process.ts';
import { compare, type Comparison } from './compare.ts';
import { layouts, type Layout } from './layouts.ts';
import { transcriptOf, type Program, type Transcript } from './programs.ts';
import { addDatabase, login, makeFolder, storedFaults, type Shards } from './site.ts';

/** How one client did on one server, by one way of reaching Shardloom. */
export interface Result extends Comparison {
  readonly client: string;
  readonly flavour: Engine['name'];
  readonly way: 'proxy' | 'in process';
  readonly steps: readonly string[];
}

const argumentsFor = ({ host, port, user, password, database }: Endpoint): string[] => [
  host,
  String(port),
  user,
  password,
  database,
];

/**
 * Runs each program on a plain database, through a proxy and in process, all on new databases.
 * Unless a layout is given, each of the two ways has one of its own.
 */
export async function runClients(
  engine: Engine,
  programs: readonly Program[],
  layout: Layout | undefined,
  report: (result: Result) => void,
): Promise<void> {
  const server = await engine.start();
  const root = await mkdtemp(join(tmpdir(), 'shardloom-clients-'));
  const served = join(root, 'proxy');
  await makeFolder(served);
  const queue: { program: Program; id: string; shards: Shards }[] = [];
  for (const [index, program] of programs.entries()) {
    const id = `c${index}`;
    const shards = await addDatabase(
      engine,
      server,
      served,
      `${id}_proxy`,
      layout ?? layouts.tables,
    );
    queue.push({ program, id, shards });
  }
  const proxy = runShardloom(['serve', '--config', served, '--port', '0']);

  /** The databases go by different names, so the name is taken out of what a client saw. */
  async function run(program: Program, database: string, args: string[]): Promise<Transcript> {
    const transcript = await transcriptOf(program, [engine.name, ...args]);
    const name = new RegExp(`\\b${database}\\b`, 'g');
    return new Map(
      Array.from(transcript, ([step, { failed, text }]) => [
        step,
        { failed, text: text.replace(name, 'db') },
      ]),
    );
  }

  async function check(
    { program, id, shards }: (typeof queue)[number],
    port: number,
  ): Promise<void> {
    const plain = await server.createDatabase(`${id}_plain`);
    const expected = await run(program, plain.database, argumentsFor(plain));

    async function judge(
      way: Result['way'],
      actual: Promise<Transcript>,
      stored: Shards,
    ): Promise<void> {
      const result = {
        client: program.name,
        flavour: engine.name,
        way,
        steps: [...expected.keys()],
      };
      const asFault = (error: unknown): string[] => [String(error).slice(0, 1000)];
      const { faults, refusals } = await actual.then(
        (transcript) => compare(transcript, expected),
        (error: unknown): Comparison => ({ faults: asFault(error), refusals: new Map() }),
      );
      const lasting = await storedFaults(engine, plain, stored).catch(asFault);
      report({ ...result, refusals, faults: [...faults, ...lasting] });
    }

    const subject = { host: '127.0.0.1', port, ...login, database: `${id}_proxy` };
    await judge('proxy', run(program, subject.database, argumentsFor(subject)), shards);
    if (!program.embeds) return;
    const [own, folder] = [`${id}_own`, join(root, id)];
    await makeFolder(folder);
    const ownShards = await addDatabase(engine, server, folder, own, layout ?? layouts.databases);
    await judge('in process', run(program, own, [folder]), ownShards);
  }

  try {
    const [, port] = await proxy.waitFor(/"port":(\d+).*Shardloom is ready/);
    const workers = Array.from({ length: Math.min(availableParallelism() + 1, 4) }, async () => {
      for (let next = queue.pop(); next; next = queue.pop()) await check(next, Number(port));
    });
    await Promise.all(workers);
  } finally {
    await proxy.stop();
    await server.stop();
    await rm(root, { recursive: true });
  }
}
