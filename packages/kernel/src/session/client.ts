import type { Diagnostic, Lease, Probe, Settings } from '@shardloom/spi';
import type { Database } from '../database.ts';
import { Detour } from '../detour/detour.ts';
import type { Access } from './access.ts';
import { DrawnValues } from './drawn.ts';
import { SchemaView } from './schema-view.ts';
import { SessionSettings } from './settings.ts';
import { Transaction } from './transaction.ts';

/** One client's state in one logical database, which the statements of its session work on. */
export interface Client {
  /** Only `detour` and a change of rules replace this and `schema`, between statements. */
  database: Database;
  readonly access: Access;
  readonly lease: Lease;
  readonly settings: SessionSettings;
  schema: SchemaView;
  detour: Detour | undefined;
  readonly transaction: Transaction;
  readonly drawn: DrawnValues;
  notify: (notice: Diagnostic) => void;
  readonly probe: Probe | undefined;
  /** The client has asked to cancel the statement that is running. */
  cancelled: boolean;
  /** It has gone. */
  closed?: boolean;
  /** To be called when the running batch has ended, however that was. */
  readonly whenDone: (() => void)[];
  /** Has the last word on what servers say of the running statement, if that was translated. */
  censor?: ((diagnostic: Diagnostic) => Diagnostic) | undefined;
  /** Takes over what the running statement has done to its connection, should it fail. */
  afterFailure?: (() => Promise<void>) | undefined;
}

export function createClient(
  database: Database,
  lease: Lease,
  initial: Settings,
  { access, notify, probe }: Pick<Client, 'access' | 'notify' | 'probe'>,
): Client {
  const settings = new SessionSettings(database, lease, initial);
  const detour = database.detours && new Detour(database.detours, lease);
  const schema = detour?.main.schema ?? new SchemaView(database, lease);
  const transaction = new Transaction(
    database.dialect,
    lease,
    settings,
    detour?.schemas ?? schema,
    probe,
  );
  return {
    database,
    access,
    lease,
    settings,
    schema,
    detour,
    transaction,
    notify,
    probe,
    cancelled: false,
    whenDone: [],
    drawn: new DrawnValues(lease, database.dialect.supply),
  };
}
