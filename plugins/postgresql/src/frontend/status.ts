import type { Session, Settings } from '@shardloom/spi';
import { fromServer, transactionStatus } from '../wire/codes.ts';
import type { Writer } from '../wire/writer.ts';

/** Clients compare names exactly, and these are the reported ones that are not in lower case. */
const spellings = new Map(
  ['DateStyle', 'IntervalStyle', 'TimeZone'].map((name) => [name.toLowerCase(), name]),
);

/** Tells a client the state of its session. It reports the settings that the home source does. */
export class StatusReporter {
  readonly #reported = new Map<string, string>();
  #settings: Settings | undefined;

  constructor(
    private readonly out: Writer,
    private readonly session: Session,
  ) {}

  writeSettings(): void {
    const { settings } = this.session;
    if (settings === this.#settings) return;
    this.#settings = settings;
    for (const [name, announced] of this.session.serverSettings) {
      const value = settings.get(name) ?? announced;
      if (this.#reported.get(name) === value) continue;
      this.#reported.set(name, value);
      this.out.begin(fromServer.parameterStatus);
      this.out
        .string(spellings.get(name) ?? name)
        .string(value)
        .end();
    }
  }

  writeReady(): void {
    this.writeSettings();
    const status = transactionStatus[this.session.transaction];
    this.out.begin(fromServer.readyForQuery).byte(status).end();
  }
}
