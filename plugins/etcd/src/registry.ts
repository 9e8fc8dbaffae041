import type { Entries, Registry, RegistryContext, RegistryWrite } from '@shardloom/spi';
import { messageOf } from '@shardloom/spi';
import { noop } from 'cockatiel';
import { Etcd3, EtcdLeaseInvalidError, Range, type IRequestOp } from 'etcd3';
import type { EtcdOptions } from './options.ts';

const callMs = 3000;
const rewatchMs = 1000;

/** Uses the library's plain calls alone. Its leases and watchers retry in ways of their own. */
export class EtcdRegistry implements Registry {
  private readonly client: Etcd3;
  private readonly range: Range;
  private lease: Promise<string> | undefined;
  private watch: { cancel(): void } | undefined;
  private readonly timers: NodeJS.Timeout[] = [];
  private closed = false;

  private constructor(
    private readonly options: EtcdOptions,
    private readonly onChange: () => void,
  ) {
    this.range = Range.prefix(options.prefix);
    this.client = new Etcd3({
      ...options.client,
      dialTimeout: callMs,
      // Retries and breakers steer round a dead host. With no other they would only delay the news.
      ...(options.client.hosts.length === 1 && {
        faultHandling: { host: () => noop, global: noop },
      }),
      defaultCallOptions: ({ isStream }) => (isStream ? {} : { deadline: Date.now() + callMs }),
      grpcOptions: {
        'grpc.max_reconnect_backoff_ms': 1000,
        'grpc.enable_http_proxy': 0,
        'grpc.max_receive_message_length': -1,
      },
    });
  }

  static async open(
    options: EtcdOptions,
    { mistake, onChange }: RegistryContext,
  ): Promise<Registry> {
    const registry = new EtcdRegistry(options, onChange);
    await registry.read().catch((error: unknown) => {
      registry.client.close();
      throw mistake(['server-lists'], messageOf(error));
    });
    await registry.keepWatching();
    registry.timers.push(
      setInterval(() => void registry.keepWatching(), rewatchMs).unref(),
      setInterval(() => void registry.keepAlive(), (options.leaseSeconds * 1000) / 4).unref(),
    );
    return registry;
  }

  async read(): Promise<Entries> {
    const { start: key, end: range_end } = this.range;
    const { kvs } = await this.blamed(this.client.kv.range({ key, range_end }));
    return new Map(
      kvs.map((kv) => [
        kv.key.toString().slice(this.options.prefix.length),
        { value: kv.value.toString(), revision: Number(kv.mod_revision) },
      ]),
    );
  }

  async write({ when = {}, put = [], remove = [] }: RegistryWrite): Promise<boolean> {
    const keyOf = (key: string): Buffer => Buffer.from(this.options.prefix + key);
    const leasing = put.some(({ leased }) => leased) ? this.leased() : undefined;
    const lease = leasing && (await this.blamed(leasing));
    const success: IRequestOp[] = [
      ...put.map(({ key, value, leased }) => ({
        request_put: { key: keyOf(key), value: Buffer.from(value), ...(leased && { lease }) },
      })),
      ...remove.map((key) => ({ request_delete_range: { key: keyOf(key) } })),
    ];
    const compare = Object.entries(when).map(
      ([key, mod_revision]) =>
        ({ key: keyOf(key), target: 'Mod', result: 'Equal', mod_revision }) as const,
    );
    const writing = this.client.kv.txn({ compare, success }).catch((error: unknown) => {
      if (error instanceof EtcdLeaseInvalidError) this.forget(leasing);
      throw error;
    });
    return (await this.blamed(writing)).succeeded;
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const timer of this.timers) clearInterval(timer);
    this.watch?.cancel();
    await this.lease
      ?.then((ID) => this.client.leaseClient.leaseRevoke({ ID }))
      .catch(() => undefined);
    this.client.close();
  }

  private leased(): Promise<string> {
    if (this.lease) return this.lease;
    const lease = this.client.leaseClient
      .leaseGrant({ TTL: this.options.leaseSeconds })
      .then(({ ID }) => ID);
    lease.catch(() => this.forget(lease));
    return (this.lease = lease);
  }

  private forget(lease: Promise<string> | undefined): void {
    if (this.lease === lease) this.lease = undefined;
  }

  /** A failure is left for the next round, of which a lease has several. */
  private async keepAlive(): Promise<void> {
    const { lease } = this;
    const ID = await lease?.catch(() => undefined);
    if (ID === undefined) return;
    const deadline = Date.now() + callMs;
    const stream = await this.client.leaseClient
      .leaseKeepAlive({ deadline })
      .catch(() => undefined);
    stream?.on('error', () => undefined);
    stream?.on('data', ({ TTL }) => {
      if (Number(TTL) <= 0) this.forget(lease);
      stream.end();
    });
    stream?.write({ ID });
  }

  private async keepWatching(): Promise<void> {
    if (this.watch) return;
    this.watch = { cancel: () => undefined };
    const stream = await this.client.watchClient.watch().catch(() => undefined);
    this.watch = stream;
    if (!stream) return;
    const ended = (): void => {
      if (this.watch === stream) this.watch = undefined;
    };
    stream.on('error', ended).on('end', ended).on('data', this.onChange);
    stream.write({ create_request: { key: this.range.start, range_end: this.range.end } });
    if (this.closed) stream.cancel();
  }

  private blamed<Result>(call: Promise<Result>): Promise<Result> {
    return call.catch((error: unknown) => {
      throw new Error(`etcd at ${this.options.client.hosts.join(', ')}: ${messageOf(error)}`);
    });
  }
}
