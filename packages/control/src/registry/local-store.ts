import type { Registry, RegistryWrite } from '@shardloom/spi';
import { stateOf, type Contents } from './state.ts';
import { keys } from './view.ts';

interface Kept {
  readonly value: string;
  readonly revision: number;
  readonly lessee?: Client | undefined;
}

interface Client {
  readonly onChange: () => void;
}

/** The registry of one proxy and its workers. */
export class LocalStore {
  private readonly entries = new Map<string, Kept>();
  private readonly clients = new Set<Client>();
  private revision = 1;

  /** A change that `save` throws on is not made. */
  constructor(
    contents: Contents,
    private readonly save?: (contents: Contents) => void,
  ) {
    this.entries.set(keys.state, { value: JSON.stringify(stateOf(contents, 0)), revision: 1 });
  }

  connect(onChange: () => void): Registry {
    const client = { onChange };
    this.clients.add(client);
    return {
      read: () =>
        Promise.resolve(
          new Map(
            [...this.entries].map(([key, { value, revision }]) => [key, { value, revision }]),
          ),
        ),
      write: (change) => new Promise((resolve) => resolve(this.write(change, client))),
      close: () => {
        const leased = [...this.entries].filter(([, { lessee }]) => lessee === client);
        this.write({ remove: leased.map(([key]) => key) }, client);
        this.clients.delete(client);
        return Promise.resolve();
      },
    };
  }

  private write({ when = {}, put = [], remove = [] }: RegistryWrite, client: Client): boolean {
    const holds = ([key, revision]: [string, number]): boolean =>
      (this.entries.get(key)?.revision ?? 0) === revision;
    if (!this.clients.has(client) || !Object.entries(when).every(holds)) return false;
    const state = put.find(({ key }) => key === keys.state);
    if (state) this.save?.(JSON.parse(state.value) as Contents);
    const revision = ++this.revision;
    for (const { key, value, leased } of put)
      this.entries.set(key, { value, revision, lessee: leased ? client : undefined });
    for (const key of remove) this.entries.delete(key);
    for (const { onChange } of this.clients) queueMicrotask(onChange);
    return true;
  }
}
