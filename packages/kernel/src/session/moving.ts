import { Refusal, SqlError } from '@shardloom/spi';
import { realmsOf, type Database } from '../database.ts';
import { Detour } from '../detour/detour.ts';
import { createClient, type Client } from './client.ts';
import { SchemaView } from './schema-view.ts';

/** The client as it would be in another logical database. It must hold no connection. */
export function moved(old: Client, database: Database): Client {
  const { lease, settings, transaction } = old;
  if (holdsConnections(old)) {
    const held = lease.keeps ? 'temporary tables or locks' : 'a transaction';
    throw new Refusal(
      `a statement on "${database.name}" while this connection has ${held} in "${old.database.name}"`,
      'Use a connection for each logical database.',
    );
  }
  const client = createClient(database, database.executor.lease(), settings.initial, old);
  client.settings.restore(settings.state);
  client.settings.lastDrawn = settings.lastDrawn;
  if (transaction.state === 'open') client.transaction.begin('open', transaction.steps.all);
  client.transaction.ahead = transaction.ahead;
  lease.close();
  return client;
}

function holdsConnections({ lease }: Client): boolean {
  return lease.firstEnlisted !== undefined || lease.keeps;
}

/**
 * The client under the rules that have replaced its database's. While the data sources stay the same it
 * keeps all that it has. Otherwise it can leave only once it holds nothing, and until then stays behind.
 */
export function followed(old: Client): Client {
  const { access, database, lease, transaction } = old;
  const gone = !access.all.includes(database.name) && database.dialect.databases;
  const next = gone ? access.fallback() : access.open(database.name);
  // What a kept connection has prepared or made on its server would pass the new rule by.
  if (lease.keeps && protectsMore(next, database)) return old;
  if (next.backing === database.backing && !next.detours === !old.detour) {
    old.detour = next.detours && new Detour(next.detours, lease, old.detour);
    old.schema = old.detour?.main.schema ?? new SchemaView(next, lease);
    old.database = old.settings.database = next;
    transaction.schema = old.detour?.schemas ?? old.schema;
    return old;
  }
  if (staysBehind(old)) return old;
  const client = moved(old, next);
  client.transaction.ended = transaction.ended;
  client.drawn.last = old.drawn.last;
  for (const [sequence, value] of old.drawn.values) client.drawn.values.set(sequence, value);
  return client;
}

function protectsMore({ confidential }: Database, old: Database): boolean {
  return [...confidential].some(([table, columns]) =>
    columns.some((column) => !old.confidential.get(table)?.includes(column)),
  );
}

export function staysBehind(client: Client): boolean {
  const { state, cursors } = client.transaction;
  return holdsConnections(client) || state === 'failed' || cursors.any;
}

/** A client that has stayed behind may go on only if it would route as the new rules do. */
export function routesAlike({ database, access }: Client): boolean {
  if (!access.all.includes(database.name)) return false;
  const [old, next] = [database, access.open(database.name)].map(({ config, backing }) => ({
    rules: JSON.stringify(config.rules.map(({ tag, data }) => [tag, data])),
    addresses: new Map(backing.sources.map((each) => [each.config.name, each.driver.address])),
  }));
  return (
    old?.rules === next?.rules &&
    [...(old?.addresses ?? [])].every(([name, address]) => next?.addresses.get(name) === address)
  );
}

/** For each retired database, its successor's snapshots when it last read its own tables. */
const compared = new WeakMap<Database, string>();

/** DDL is told to the successor alone, so a client that has stayed behind has to ask there. */
export function keepUp({ database, access }: Client): void {
  const schemas = realmsOf(access.open(database.name)).map(({ schema }) => schema);
  const epochs = schemas.map(({ current }) => current.epoch).join();
  if (compared.get(database) === epochs && !schemas.some(({ behind }) => behind)) return;
  compared.set(database, epochs);
  for (const { schema } of realmsOf(database)) schema.distrust();
}

export class Outdated extends SqlError {
  constructor({ database, lease }: Client) {
    super({
      code: '40001',
      message: `the configuration of database "${database.name}" has changed under this ${lease.keeps ? 'connection' : 'transaction'}`,
      hint: lease.keeps ? 'Connect again.' : 'Try it again.',
    });
  }
}
