import type { Feature, Stranding } from '@shardloom/spi';
import { Refusal, sameName } from '@shardloom/spi';
import type { Database } from '../database.ts';
import {
  addressOf,
  alternateOf,
  holdingsOf,
  visibleTable,
  type Holding,
  type Spot,
} from './holdings.ts';
import { areAlike, hasRows, maxRowsChecked, placementOf } from './rows.ts';

/** Looks at rows, and throws a `Refusal` if it finds any that the change would lose. */
export type Check = () => Promise<void>;

const misplaced = 'some are not on the node where they would be looked for';

/** What has to be true of a database's rows for it to change. `after` is unset if it goes. */
export function checksFor(
  before: Database,
  after: Database | undefined,
  features: readonly Feature[],
): Check[] {
  const held = holdingsOf(before);
  if (!after) return held.map((holding) => empty(before, holding, 'it would be given up'));

  const { moved, recoded } = strandingOf(before, after, features);
  const next = holdingsOf(after);
  const byName = new Map(next.map((holding) => [nameOf(holding), holding]));
  const byPlace = new Map(next.flatMap((each) => each.nodes.map(({ place }) => [place, each])));
  requireSameHome(before, after, held);
  for (const holding of next) requireSuitable(before, after, holding);

  const checks = alternateChecks(before, after, new Set([...moved, ...recoded]));
  const toVerify = new Set<Holding>();
  for (const old of held) {
    const name = old.table.name.toLowerCase();
    const same = byName.get(nameOf(old));
    if (recoded.has(name))
      checks.push(empty(before, old, 'its values would be read in another way'));
    if (same && !moved.has(name) && isAlike(old, same, ({ place }) => place)) continue;
    if (same && !moved.has(name) && isAlike(old, same, labelOf)) {
      checks.push(relocated(before, old, after, same));
      continue;
    }

    const absorbing = byPlace.get(old.nodes[0]?.place ?? '');
    // A table without a rule may turn out to be a shard of one that has got a rule.
    const heir = same ?? (old.table.placement.kind === 'whole' ? absorbing : undefined);
    if (!heir?.nodes.every(({ found }) => found)) return [lacking(before, old, heir)];
    if (heir.table.placement.kind === 'partitioned') toVerify.add(heir);
    if (becomesCopies(old, heir)) checks.push(copied(old, after, heir));
    else if (!keepsRows(old, heir))
      checks.push(empty(before, old, 'its rows would not be where they belong'));
    else if (old.table.placement.kind !== 'replicated') {
      const nodes = old.nodes.filter(({ place }) => byPlace.get(place) !== heir);
      checks.push(empty(before, { ...old, nodes }, 'some of its nodes would no longer be read'));
    }
  }
  // These are wholly on data sources that were not in use.
  const known = new Set(held.flatMap(({ nodes }) => nodes.map(({ place }) => place)));
  const names = new Set(held.map(nameOf));
  for (const each of next) {
    const isNew = each.nodes.every(({ place, found }) => found && !known.has(place));
    if (isNew && !names.has(nameOf(each)) && each.table.placement.kind === 'partitioned')
      checks.push(notMisplaced(after, each, misplaced));
  }
  return [...checks, ...[...toVerify].map((holding) => placed(after, holding))];
}

/** Alternates may be given up with their rows, but while they serve they must not be misread. */
function alternateChecks(before: Database, after: Database, changed: ReadonlySet<string>): Check[] {
  const [old, next] = [before, after].map(alternateOf);
  if (!old || !next) return [];
  const why = `its ${before.detours?.alternates?.noun} rows would not be read as they were written`;
  return holdingsOf(old).flatMap(({ table, nodes }) => {
    const kind = visibleTable(next, table.schema, table.name)?.placement.kind;
    if (kind === table.placement.kind && !changed.has(table.name.toLowerCase())) return [];
    const own = nodes.filter(
      ({ dataSource }) => addressOf(old, dataSource) !== addressOf(before, dataSource),
    );
    return empty(old, { table, nodes: own }, why);
  });
}

function strandingOf(
  before: Database,
  after: Database,
  features: readonly Feature[],
): Record<keyof Stranding, ReadonlySet<string>> {
  const all = features.map((feature) => {
    const [old = {}, next = {}] = [before, after].map(
      ({ config }) => config.rules.find(({ tag }) => tag === feature.tag)?.data,
    );
    return feature.strands?.(old, next) ?? {};
  });
  const listed = (key: keyof Stranding): Set<string> =>
    new Set(all.flatMap((each) => each[key] ?? []).map((name) => name.toLowerCase()));
  return { moved: listed('moved'), recoded: listed('recoded') };
}

function nameOf({ table }: Holding): string {
  return `${table.schema}.${table.name}`;
}

function labelOf({ dataSource, table }: Spot): string {
  return `${dataSource}.${table}`;
}

function isAlike(one: Holding, other: Holding, by: (node: Spot) => string): boolean {
  const [first, second] = [one, other].map(({ table, nodes }) =>
    JSON.stringify([table.placement.kind, nodes.map(by)]),
  );
  return first === second;
}

/** Copies are only as good as before if no new one is counted on, and shards are no copies. */
function keepsRows(old: Holding, heir: Holding): boolean {
  const [from, to] = [old, heir].map(({ table }) => table.placement.kind);
  const noNewNode = heir.nodes.every(({ place }) => old.nodes.some((node) => node.place === place));
  if (from === 'replicated') return to !== 'partitioned' && noNewNode;
  return to !== 'replicated';
}

/** Home has the shells, views, sequences and counters. */
function requireSameHome(before: Database, after: Database, held: readonly Holding[]): void {
  const stays =
    before.home === after.home || addressOf(before, before.home) === addressOf(after, after.home);
  if (stays || held.length === 0) return;
  throw new Refusal(
    `a change that moves home from "${before.home}" to "${after.home}" while there are tables`,
    'Home holds their definitions, views and sequences. Choose it before the first table is made, or place a new table by LOAD SINGLE TABLE.',
  );
}

function requireSuitable(before: Database, after: Database, { table }: Holding): void {
  function faultsIn({ decorators, schema }: Database): string[] {
    const rules = decorators.filter((rule) => rule.confidential?.has(table.name.toLowerCase()));
    if (rules.length === 0) return [];
    const stored = schema.current.catalog.table(table.schema, table.name, []);
    const clear = rules
      .flatMap((rule) => rule.disguises ?? [])
      .filter((each) => sameName(each.table, table.name) && !sameName(each.storedAs, each.column))
      .filter(({ column }) => stored.columns.some(({ name }) => sameName(name, column)));
    return [
      ...rules.flatMap((rule) => rule.faultsIn?.(stored) ?? []),
      ...clear.map(({ column }) => `it has "${column}" in the clear`),
    ];
  }
  const faults = table.known ? faultsIn(after) : [];
  const known = faults.length > 0 ? faultsIn(before) : [];
  const fault = faults.find((each) => !known.includes(each));
  if (fault === undefined) return;
  throw new Refusal(
    `a change that does not suit the table "${table.name}": ${fault}`,
    'Make the rule before the table.',
  );
}

/** Always refuses. The rows decide only what there is to advise. */
function lacking(before: Database, old: Holding, heir: Holding | undefined): Check {
  return async () => {
    const missing = heir?.nodes.find(({ found }) => !found);
    const why = `${missing ? labelOf(missing) : 'what it would be kept in'} does not exist`;
    for (const node of old.nodes) {
      if (!(await hasRows(before, node).catch(() => true))) continue;
      throw heir && becomesCopies(old, heir) ? lacksCopy(old, why) : strands(old.table.name, why);
    }
    throw new Refusal(
      `a change that would strand the table "${old.table.name}": ${why}`,
      'It is empty, so drop it, and create it again after the change.',
    );
  };
}

function empty(database: Database, { table, nodes }: Holding, why: string): Check {
  return async () => {
    for (const node of nodes) if (await hasRows(database, node)) throw strands(table.name, why);
  };
}

function becomesCopies(old: Holding, heir: Holding): boolean {
  return old.table.placement.kind !== 'partitioned' && heir.table.placement.kind === 'replicated';
}

/** Each new copy has to equal one that stays. */
function copied(old: Holding, after: Database, { nodes }: Holding): Check {
  return async () => {
    const isOld = ({ place }: Spot): boolean => old.nodes.some((node) => node.place === place);
    const model = nodes.find(isOld);
    if (!model) throw strands(old.table.name, 'none of its copies would stay');
    for (const node of nodes.filter((each) => !isOld(each))) {
      const alike = await areAlike(after, model, node);
      if (alike === undefined)
        throw strands(
          old.table.name,
          `a copy of more than ${maxRowsChecked} rows cannot be checked`,
        );
      if (!alike) throw lacksCopy(old, `${labelOf(node)} differs from ${labelOf(model)}`);
    }
  };
}

function lacksCopy({ table }: Holding, why: string): Refusal {
  return new Refusal(
    `a change that needs a copy of "${table.name}" on every data source: ${why}`,
    'Copy the table there first.',
  );
}

function placed(database: Database, holding: Holding): Check {
  return async () => {
    const placement = await placementOf(database, holding);
    if (placement === 'right') return;
    const why = {
      wrong: misplaced,
      unknown: `their places cannot be checked, as that takes a rule without hints and at most ${maxRowsChecked} rows`,
    };
    throw strands(holding.table.name, why[placement]);
  };
}

/** A data source has a new address, as after a failover, when the old one may be gone. */
function relocated(before: Database, old: Holding, after: Database, same: Holding): Check {
  return async () => {
    for (const [at, node] of same.nodes.entries()) {
      const former = old.nodes[at];
      if (!former?.found || former.place === node.place) continue;
      if (!node.found) return lacking(before, old, same)();
      if (!(await hasRows(after, node)) && (await hasRows(before, former).catch(() => false)))
        throw strands(old.table.name, `${labelOf(node)} is empty at the new address`);
    }
    if (same.nodes.every(({ found }) => found))
      await notMisplaced(after, same, 'the new address has the rows of another shard')();
  };
}

/** Takes on trust what cannot be checked. */
function notMisplaced(database: Database, holding: Holding, why: string): Check {
  return async () => {
    if ((await placementOf(database, holding)) === 'wrong') throw strands(holding.table.name, why);
  };
}

function strands(table: string, why: string): Refusal {
  return new Refusal(
    `a change that would strand the existing rows of "${table}": ${why}`,
    'Copy its rows to a new table that has the new rule, or drop it first.',
  );
}
