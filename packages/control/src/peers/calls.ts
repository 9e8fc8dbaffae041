import { randomUUID } from 'node:crypto';
import { ConfigError, messageOf, SqlError, type Diagnostic } from '@shardloom/spi';
import type { Mirror } from '../registry/mirror.ts';
import { entry, keys, nameOf } from '../registry/view.ts';
import type { Answer, Call, Member, Request, View } from '../registry/view.ts';

export type Reply = Pick<Answer, 'processes' | 'unlisted'>;

const patienceMs = 10_000;
/** Leases lapse while the registry is away, and their holders need a moment to take new ones. */
const renewalMs = 3000;

/** Requests from one proxy to others, which travel through the registry since all can reach that. */
export class Calls {
  private readonly asking = new Set<string>();
  /** By call. There is no answer while the work for it goes on, or while it is being written. */
  private readonly answering = new Map<string, Answer | undefined>();

  constructor(
    private readonly mirror: Mirror,
    private readonly self: string,
  ) {}

  /** Leaves out those who are gone for certain. One who is silent has no answer. */
  async ask(
    members: readonly Member[],
    request: Request,
    waitMs = patienceMs,
  ): Promise<[Member, Answer | undefined][]> {
    if (members.length === 0) return [];
    const { mirror } = this;
    const call = { id: randomUUID(), from: this.self, to: members.map(({ id }) => id), request };
    const answerOf = ({ id }: Member): Answer | undefined =>
      mirror.view.answers.find((answer) => answer.call === call.id && answer.from === id);
    const isAwaited = (member: Member): boolean =>
      mirror.view.isAlive(member.id) && !answerOf(member);
    this.asking.add(call.id);
    try {
      await mirror.write({ put: [entry(keys.call(call.id), call, true)] });
      const deadline = Date.now() + waitMs;
      while (members.some(isAwaited) && Date.now() < deadline) await mirror.nap();
      if (mirror.failure && members.some(isAwaited)) throw mirror.failure;
      return members
        .filter(({ id }) => id === this.self || mirror.view.members.some((each) => each.id === id))
        .map((member) => [member, answerOf(member)]);
    } finally {
      this.asking.delete(call.id);
      mirror.mend({ remove: [keys.call(call.id)] });
    }
  }

  /** Throws unless every one of them has done it. */
  async confirm(members: readonly Member[], request: Request, waitMs?: number): Promise<void> {
    const answers = await this.ask(members, request, waitMs);
    const own = answers.find(([{ id }]) => id === this.self)?.[1]?.error;
    if (own) throw new SqlError(own);
    for (const [member, answer] of answers) {
      if (!answer) throw member.id === this.self ? slow() : silent(member);
      const { error } = answer;
      if (error) throw new SqlError({ ...error, message: `${nameOf(member)}: ${error.message}` });
    }
  }

  /** Answers what is asked of this process, and clears away what it no longer needs. */
  attend({ calls, answers }: View, serve: (request: Request) => Promise<Reply>): void {
    const { self, answering } = this;
    const isOpen = (id: string): boolean => calls.some((call) => call.id === id);
    const own = answers.filter(({ from }) => from === self);
    for (const id of answering.keys()) if (!isOpen(id)) answering.delete(id);
    for (const call of calls.filter(({ to }) => to.includes(self))) {
      const unsent = answering.get(call.id);
      if (!answering.has(call.id)) void this.answer(call, serve);
      else if (unsent) void this.send(unsent);
    }
    const remove = [
      ...own.filter(({ call }) => !isOpen(call)).map(({ call }) => keys.answer(call, self)),
      ...calls
        .filter(({ id, from }) => from === self && !this.asking.has(id))
        .map(({ id }) => keys.call(id)),
    ];
    if (remove.length > 0) this.mirror.mend({ remove });
  }

  private async answer(
    { id, request }: Call,
    serve: (request: Request) => Promise<Reply>,
  ): Promise<void> {
    this.answering.set(id, undefined);
    const reply = await serve(request).catch((error: unknown) => ({ error: diagnosticOf(error) }));
    await this.send({ ...reply, call: id, from: this.self });
  }

  private async send(answer: Answer): Promise<void> {
    const { call, from } = answer;
    this.answering.set(call, undefined);
    await this.mirror
      .write({ put: [entry(keys.answer(call, from), answer, true)] })
      .catch(() => this.answering.set(call, answer));
  }
}

/** Spares the living the work of a request that is bound to fail. */
export async function requireAlive(mirror: Mirror): Promise<View> {
  for (;;) {
    const { view } = mirror;
    const dead = view.members.find(({ id }) => !view.isAlive(id));
    if (!dead) return view;
    if (Date.now() > mirror.backSince + renewalMs) throw silent(dead);
    await mirror.nap();
  }
}

function slow(): SqlError {
  const message = 'this proxy did not get ready in time, so nothing was changed; try it again';
  return new SqlError({ code: '55000', message });
}

function silent(member: Member): SqlError {
  return new SqlError({
    code: '55000',
    message: `${nameOf(member)} does not answer, and might go on routing by the old version; if it is dead, run UNREGISTER COMPUTE NODE '${member.id}'`,
  });
}

export function diagnosticOf(error: unknown): Diagnostic {
  if (error instanceof SqlError) return error.diagnostic;
  return { code: error instanceof ConfigError ? '22023' : 'XX000', message: messageOf(error) };
}
