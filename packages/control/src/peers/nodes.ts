import { doesNotExist, SqlError, type ComputeNode, type Process } from '@shardloom/spi';
import type { Gate } from '../clients/gate.ts';
import type { Link } from '../link.ts';
import { keys, nameOf } from '../registry/view.ts';
import type { Reply } from './calls.ts';

type Warn = (message: string) => void;

/** What one answer may hold, with etcd's default limit of 1.5 MB in mind. */
const maxAnswerBytes = 500_000;
const rollMs = 3000;

export async function listNodes({ mirror, membership }: Link, warn: Warn): Promise<ComputeNode[]> {
  const view = await mirror.sync().catch(() => {
    warn('the registry is away, so this is how it was last seen');
    return mirror.view;
  });
  return view.members.map(({ id, host, pid, workerId, listening }) => ({
    id,
    host,
    port: listening?.port,
    pid,
    workerId,
    alive: view.isAlive(id),
    self: id === membership.id,
  }));
}

export async function removeNode({ mirror, calls }: Link, id: string): Promise<void> {
  const view = await mirror.sync();
  const member = view.members.find((each) => each.id === id);
  if (!member) throw doesNotExist(`the compute node "${id}"`);
  const answers = await calls.ask([member], { kind: 'roll' }, rollMs);
  if (answers.some(([, answer]) => answer))
    throw new SqlError({
      code: '55006',
      message: `${nameOf(member)} is alive; stop it, and it leaves by itself`,
    });
  await mirror.write({ remove: [keys.member(id), keys.alive(id)] });
  // Its lease would free the turn only later.
  if (view.turn?.holder === id)
    await mirror.write({ when: { [keys.turn]: view.revision(keys.turn) }, remove: [keys.turn] });
}

export async function listProcesses(link: Link, gate: Gate, warn: Warn): Promise<Process[]> {
  const { mirror, calls, membership } = link;
  const answers = await mirror
    .sync()
    .then(({ members }) => members.filter(({ id }) => id !== membership.id))
    .then((others) => calls.ask(others, { kind: 'processes' }, rollMs))
    .catch(() => {
      warn("the registry is away, so only this process's sessions are listed");
      return [];
    });
  for (const [member, answer] of answers) {
    if (!answer?.processes) warn(`${nameOf(member)} does not answer`);
    else if (answer.unlisted) warn(`${nameOf(member)} has ${answer.unlisted} more sessions`);
  }
  return [
    ...processesOf(gate, membership.id),
    ...answers.flatMap(([, answer]) => answer?.processes ?? []),
  ];
}

/** As many as fit, with the idle ones last. */
export function processReply(gate: Gate, node: string): Reply {
  const all = processesOf(gate, node).sort(
    (a, b) => Number(a.state === 'idle') - Number(b.state === 'idle'),
  );
  let bytes = 0;
  const processes = all.filter(
    (each) => (bytes += Buffer.byteLength(JSON.stringify(each))) < maxAnswerBytes,
  );
  return { processes, unlisted: all.length - processes.length };
}

function processesOf({ passers }: Gate, node: string): Process[] {
  return [...passers].map((passer) => ({ node, ...passer.describe() }));
}
