import type { Span } from '@shardloom/ast';
import type { DataNode, ExecuteOptions, Route, RouteUnit, StatementText } from '@shardloom/spi';
import type { Template } from '@shardloom/spi';
import { required, SqlError } from '@shardloom/spi';
import { scan, StatementValues } from '../run/text.ts';
import type { Client } from '../session/client.ts';
import { cached, compile } from './compile.ts';
import type { Compiled } from './compiled.ts';
import type { Built, DataPlan } from './data-plan.ts';
import { isCacheable } from './guards.ts';
import { plainRowsOf, type PlainRow, type RowShape } from './plain-rows.ts';

/** With fewer, the samples would cost more than they save. */
const leastRows = 16;

interface LongInsert {
  readonly client: Client;
  readonly text: StatementText;
  readonly options: ExecuteOptions;
  readonly rows: readonly PlainRow[];
}

/** The statement with only one or two of its rows. */
interface Sample {
  readonly text: StatementText;
  readonly data: DataPlan;
}

/**
 * Plans a long INSERT of literals without parsing it. Each row is routed by the cached plan that it would
 * have alone, and written out as it came. Gives nothing unless that is all there is to do, and so leaves every
 * mistake and refusal to the plan of the whole text.
 */
export async function planLongInsert(
  client: Client,
  text: StatementText,
  options: ExecuteOptions,
): Promise<Compiled | undefined> {
  const rows = isCacheable(text) || client.database.translates ? [] : plainRowsOf(text);
  if (rows.length < leastRows) return undefined;
  try {
    const plan = await planRows({ client, text, options, rows });
    return plan && { kind: 'data', plan };
  } catch (error) {
    if (error instanceof SqlError) return undefined;
    throw error;
  }
}

async function planRows(insert: LongInsert): Promise<DataPlan | undefined> {
  const first = required(insert.rows[0], 'a row');
  const pair = await sampleOf(insert, [first, first], first.shape.slots);
  if (!pair) return undefined;
  const singles = new Map<RowShape, Sample>();
  for (const shape of new Set(insert.rows.map((row) => row.shape))) {
    const single = await sampleOf(insert, [shape.example], shape.slots);
    const isAlike = single?.data.catalog === pair.data.catalog && widthOf(single) === widthOf(pair);
    if (!isAlike) return undefined;
    singles.set(shape, single);
  }
  const route = routeRows(insert, pair, singles);
  const [plain, timed] = [buildFrom(insert, pair, false), buildFrom(insert, pair, true)];
  if (!route) return undefined;
  return {
    ...pair.data,
    route: () => route,
    variant: ({ fixClock }) => (fixClock ? timed : plain),
  };
}

function widthOf({ data }: Sample): number | undefined {
  return data.statement.insert?.rows?.[0]?.node?.elements.length;
}

/** Unset if the plan reads, fills or rewrites anything in the rows, each of which has this many `slots`. */
async function sampleOf(
  { client, text: { sql }, options, rows }: LongInsert,
  chosen: readonly Span[],
  slots: number,
): Promise<Sample | undefined> {
  const head = sql.slice(0, rows[0]?.start);
  const list = chosen.map(({ start, stop }) => sql.slice(start, stop)).join(', ');
  const text = scan(client.settings.parser, head + list + sql.slice(rows.at(-1)?.stop));
  if (!isCacheable(text)) return undefined;
  const compiled = cached(client, text) ?? (await compile(client, text));
  if (compiled.kind !== 'data') return undefined;
  const data = compiled.plan;
  const { ast, insert, target, tables } = data.statement;
  const areItsRows =
    ast.kind === 'insert' &&
    insert?.rows?.length === chosen.length &&
    insert.rows[0]?.node?.start === head.length;
  const isSharded = target?.table.placement.kind === 'partitioned' && tables.length === 1;
  if (!areItsRows || !isSharded || data.fill || data.effects || data.verbatim) return undefined;

  const values = new StatementValues(client, text, options);
  const { plan, template, guards } = data.variant({ units: 'many', fixClock: false }, text);
  plan.check?.(values);
  const unit = required(data.route([], values)[0], 'a unit');
  const isRead = [...guards.keys(), ...data.guards.keys()].some(
    (slot) => slot < slots * chosen.length,
  );
  return isRead || !template(unit, 0, values).sql.includes(list) ? undefined : { text, data };
}

/** Shows a sample's plan one row of the long statement, and what follows the rows. */
class RowValues extends StatementValues {
  row: PlainRow | undefined;
  slotsInRows = 0;

  override text(slot: number): string {
    const { firstSlot, shape } = required(this.row, 'a row');
    return super.text(
      slot < shape.slots ? firstSlot + slot : this.slotsInRows + slot - shape.slots,
    );
  }
}

function routeRows(
  { client, text, options, rows }: LongInsert,
  pair: Sample,
  singles: ReadonlyMap<RowShape, Sample>,
): Route | undefined {
  const values = new RowValues(client, text, options);
  values.slotsInRows = rows.reduce((sum, { shape }) => sum + shape.slots, 0);
  const units = new Map<DataNode | undefined, RouteUnit & { rows: number[] }>();
  for (const [at, row] of rows.entries()) {
    values.row = row;
    const [unit, another] = singles.get(row.shape)?.data.route([], values) ?? [];
    if (!unit || another) return undefined;
    const known = units.get(unit.nodes[0]);
    if (!known) units.set(unit.nodes[0], { ...unit, rows: [at] });
    else if (known.dataSource === unit.dataSource) known.rows.push(at);
    else return undefined;
  }
  // One order for all writers, so that two statements cannot lock shards against each other.
  const { placement } = required(pair.data.statement.target, 'a target').table;
  const nodes = placement.kind === 'partitioned' ? placement.nodes : [];
  const route = nodes.flatMap((node) => units.get(node) ?? []);
  return route.length === units.size ? route : undefined;
}

/** Writes the sample out with one row and with none, which shows where rows go and what each has to end in. */
function buildFrom(
  { client, text, options, rows }: LongInsert,
  pair: Sample,
  fixClock: boolean,
): Built {
  const built = pair.data.variant({ units: 'many', fixClock }, pair.text);
  const open = (at: number): string => {
    const { start, stop } = required(rows[at], 'a routed row');
    return text.sql.slice(start, stop - 1);
  };
  const template: Template = (unit, ordinal, { transactionTime }) => {
    const values = Object.assign(new StatementValues(client, pair.text, options), {
      transactionTime,
    });
    const none = built.template({ ...unit, rows: [] }, ordinal, values);
    const one = built.template({ ...unit, rows: [0] }, ordinal, values).sql;
    let head = 0;
    while (head < none.sql.length && none.sql[head] === one[head]) head++;
    const tail = none.sql.slice(head);
    const ending = one.slice(head + open(0).length, one.length - tail.length);
    const list = required(unit.rows, 'the rows of a unit').map(open).join(`${ending}, `);
    return { ...none, sql: one.slice(0, head) + list + ending + tail };
  };
  return { ...built, plan: { ...built.plan, check: undefined }, template };
}
