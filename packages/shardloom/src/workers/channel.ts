import type { EventEmitter } from 'node:events';
import type { Entries, RegistryWrite } from '@shardloom/spi';
import { messageOf } from '@shardloom/spi';
import type { Server } from '../serve.ts';

/** What a worker asks of the first process. */
export interface ToPrimary {
  read(nothing: undefined): Entries;
  write(change: RegistryWrite): boolean;
  /** As `Siblings.ask`. */
  ask(request: string): string | undefined;
  ready(address: Server['address']): void;
}

export interface ToWorker {
  changed(nothing: undefined): void;
  answer(request: string): string | undefined;
}

type Methods<Table> = Record<keyof Table, (argument: never) => unknown>;

export type Ask<Table extends Methods<Table>> = <Name extends keyof Table & string>(
  method: Name,
  argument: Parameters<Table[Name]>[0],
) => Promise<ReturnType<Table[Name]>>;

type Served<Table extends Methods<Table>> = {
  readonly [Name in keyof Table]: (
    argument: Parameters<Table[Name]>[0],
  ) => ReturnType<Table[Name]> | Promise<ReturnType<Table[Name]>>;
};

type Message =
  | { readonly id: number; readonly method: string; readonly argument: unknown }
  | { readonly id: number; readonly value?: unknown; readonly error?: string };

/** Either end of a worker's pipe. */
interface Pipe extends EventEmitter {
  send(message: Message, callback: (error: Error | null) => void): unknown;
}

/** Serves `own` to the other end, and gives the means to call that. */
export function openChannel<Own extends Methods<Own>, Other extends Methods<Other>>(
  pipe: Pipe,
  own: Served<Own>,
): Ask<Other> {
  const pending = new Map<number, (reply: { value?: unknown; error?: string }) => void>();
  let calls = 0;

  async function receive(message: Message): Promise<void> {
    if (!('method' in message)) return pending.get(message.id)?.(message);
    const method = own[message.method as keyof Own] as (argument: unknown) => unknown;
    const reply = await new Promise((resolve) => resolve(method(message.argument))).then(
      (value) => ({ value }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    pipe.send({ id: message.id, ...reply }, () => undefined);
  }
  pipe.on('message', (message: Message) => void receive(message));
  pipe.on('disconnect', () => {
    for (const settle of pending.values()) settle({ error: 'the other process has gone' });
  });

  return (method, argument) =>
    new Promise((resolve, reject) => {
      const id = ++calls;
      pending.set(id, ({ value, error }) => {
        pending.delete(id);
        if (error === undefined) resolve(value as never);
        else reject(new Error(error));
      });
      pipe.send(
        { id, method, argument },
        (error) => error && pending.get(id)?.({ error: error.message }),
      );
    });
}
