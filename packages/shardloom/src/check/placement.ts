import { locator, type DatabaseView } from '@shardloom/kernel';
import { allFinished, type Cell, type TableColumn } from '@shardloom/spi';
import { SingleBar } from 'cli-progress';
import { counted, fault, listOf, note, ok, printable, type Finding } from './finding.ts';
import { groupBy } from './groups.ts';
import { scan } from './scan.ts';
import { labelOf, type Holder, type PlacedTable } from './tables.ts';

interface Tally {
  readonly holder: Holder;
  rows: number;
  misplaced: number;
  undecided: number;
  /** A set, since many rows may have one key. */
  readonly examples: Set<string>;
}

const maxExamples = 3;
const maxKeyLength = 60;

/** Asks the rule where each stored row belongs. */
export async function checkPlacement(
  database: DatabaseView,
  table: PlacedTable,
): Promise<Finding[]> {
  const { logical, nodes, holders } = table;
  const { placement } = logical;
  if (placement.kind !== 'partitioned' || nodes.length < 2 || holders.length === 0) return [];
  if (placement.hinted)
    return [note('it is routed by hints or lacks a strategy, so its placement cannot be checked')];
  const columnsOn = ({ found }: Holder): TableColumn[] =>
    placement.keys.flatMap(
      (key) => found.columns.find(({ name }) => name.toLowerCase() === key) ?? [],
    );
  // A node that lacks a key has had its fault already.
  const tallies = holders
    .filter((holder) => columnsOn(holder).length === placement.keys.length)
    .map((holder): Tally => ({ holder, rows: 0, misplaced: 0, undecided: 0, examples: new Set() }));

  // It draws on standard error, and only if that is a terminal.
  const format = '  {table} [{bar}] {value}/{total} nodes, {rows}';
  const bar = new SingleBar({ format, barsize: 24, clearOnComplete: true, linewrap: true });
  let scanned = 0;

  async function scanNode(tally: Tally): Promise<void> {
    const { holder, examples } = tally;
    const columns = columnsOn(holder);
    const locate = locator(database, { ...logical, columns: holder.found.columns }, columns);
    const position = nodes.findIndex(
      ({ dataSource, table }) => table === holder.table && dataSource === holder.dataSource,
    );
    await scan(database, holder, {
      columns: columns.map(({ name }) => database.dialect.syntax.identifier(name, true)),
      take(rows) {
        for (const row of rows) {
          const homes = locate(row);
          if (!homes) tally.undecided++;
          if (!homes || homes.has(position)) continue;
          tally.misplaced++;
          if (examples.size === maxExamples) continue;
          const labels = nodes.filter((_, index) => homes.has(index)).map(labelOf);
          examples.add(`${keysOf(columns, row)} belongs on ${listOf(labels) || 'no node'}`);
        }
        tally.rows += rows.length;
        bar.increment(0, { rows: counted((scanned += rows.length), 'row') });
      },
    });
    bar.increment();
  }

  bar.start(tallies.length, 0, { table: printable(logical.name), rows: counted(0, 'row') });
  const bySource = [...groupBy(tallies, ({ holder }) => holder.dataSource).values()];
  await allFinished(
    bySource.map(async (some) => {
      for (const tally of some) await scanNode(tally);
    }),
  ).finally(() => bar.stop());
  return findingsOf(tallies);
}

function keysOf(columns: readonly TableColumn[], row: readonly Cell[]): string {
  const pairs = columns.map(({ name, type }, index) => {
    const text = row[index]?.toString();
    if (text === undefined) return `${name} = NULL`;
    const shown = text.length > maxKeyLength ? `${text.slice(0, maxKeyLength)}...` : text;
    return `${name} = ${type.family === 'integer' ? shown : `'${shown}'`}`;
  });
  return [...new Set(pairs)].join(', ');
}

function findingsOf(tallies: readonly Tally[]): Finding[] {
  const total = (part: 'rows' | 'undecided'): number =>
    tallies.reduce((sum, tally) => sum + tally[part], 0);
  const faults = tallies
    .filter(({ misplaced }) => misplaced > 0)
    .map(({ holder, rows, misplaced, examples }) =>
      fault(
        `${holder.label} has ${counted(misplaced, 'misplaced row')} out of ${rows.toLocaleString('en-US')}`,
        [...examples],
      ),
    );
  const undecided = total('undecided');
  const sound =
    faults.length === 0 && tallies.length > 0 && (undecided === 0 || undecided < total('rows'));
  return [
    ...faults,
    ...(sound ? [ok(`${counted(total('rows') - undecided, 'row')} in the right place`)] : []),
    ...(undecided > 0
      ? [
          note(
            `${counted(undecided, 'row')} not checked, since the rule gives no place for such a key`,
          ),
        ]
      : []),
  ];
}
