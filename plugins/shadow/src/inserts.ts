import type { Copy, Expression, Insert, Merge } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundColumn, LogicalTable, Output, Values } from '@shardloom/spi';
import { originOf, Refusal } from '@shardloom/spi';
import type { ColumnAlgorithm } from './algorithms.ts';
import { algorithmsOf, operandSpellings, sameName, spellingsOf } from './values.ts';
import type { Matching, Spellings } from './values.ts';

type Kind = 'shadow' | 'production';

export interface Inserted {
  /**
   * What all the rows are; unset if they belong wherever the statement reads. With `diverted`, it
   * is known to read shadow rows. Throws a `Refusal` if they differ, or might.
   */
  kind(values: Values, diverted?: boolean): Kind | undefined;
  /** Set for a load: the fields that decide, of a row given as parameters. */
  readonly fields?: readonly number[] | undefined;
}

/** One row's value for one algorithm. A `copied` one comes from a column that is watched alike. */
type Cell = Spellings | 'copied' | undefined;

interface Rows {
  readonly table: LogicalTable;
  readonly algorithms: readonly ColumnAlgorithm[];
  /** For each algorithm, a cell for each row. */
  readonly cells: readonly (readonly Cell[])[];
}

/** A column that is left to its default marks no row. */
const omitted: Spellings = () => [];

export function mixed(): Refusal {
  return new Refusal(
    'an INSERT that mixes shadow and production rows',
    'Send each kind in a statement of its own.',
  );
}

/** Unset if no insert algorithm has a say. */
export function insertedRows(matching: Matching): Inserted | undefined {
  const { ast, tables, insert } = matching.statement;
  const load = ast.kind === 'copy' && ast.direction === 'from' ? ast : undefined;
  const writes = [...findAll(ast, 'insert'), ...findAll(ast, 'merge'), ...(load ? [load] : [])];
  const all = writes.flatMap((write): Rows[] => {
    const reference = write.kind === 'copy' ? write.subject : write.table;
    const table = tables.find(({ node }) => node === reference)?.table;
    const algorithms = table ? algorithmsOf(matching, table, 'insert') : [];
    if (!table || algorithms.length === 0) return [];
    return [
      { table, algorithms, cells: algorithms.map((it) => cellsOf(matching, write, table, it)) },
    ];
  });
  if (all.length === 0) return undefined;

  const isWatched = (name: string): boolean =>
    all.some(({ algorithms }) => algorithms.some(({ column }) => sameName(column, name)));
  return {
    fields:
      load?.endpoint === 'client'
        ? insert?.columns.flatMap((name, at) => (isWatched(name) ? at : []))
        : undefined,
    kind(values, diverted = false) {
      const kinds = new Set(all.flatMap((rows) => kindsOf(rows, values)));
      if (kinds.has('shadow') && kinds.has('production')) throw mixed();
      const doubt = [...kinds].find((kind) => kind instanceof Doubt);
      if (doubt && !diverted && !matching.vouched) throw doubt.refusal();
      if (doubt && !diverted && kinds.has('shadow')) throw mixed();
      return (['shadow', 'production'] as const).find((kind) => kinds.has(kind));
    },
  };
}

class Doubt {
  constructor(
    private readonly table: string,
    private readonly column: string,
  ) {}

  refusal(): Refusal {
    return new Refusal(
      `an insert into "${this.table}" that may have shadow rows: the value of "${this.column}" is not known beforehand`,
      'Give it as a literal or parameter, or say which it is with the hint SHADOW=true or SHADOW=false.',
    );
  }
}

function kindsOf({ table, algorithms, cells }: Rows, values: Values): (Kind | Doubt | undefined)[] {
  return (cells[0] ?? []).map((_, row) => {
    let kind: Kind | Doubt | undefined = 'production';
    for (const [at, algorithm] of algorithms.entries()) {
      const cell = cells[at]?.[row];
      const spellings = cell === 'copied' ? [] : cell?.(values);
      if (spellings?.some((text) => algorithm.matches(text))) return 'shadow';
      if (!spellings) kind = new Doubt(table.name, algorithm.column);
      else if (cell === 'copied' && kind === 'production') kind = undefined;
    }
    return kind;
  });
}

function cellsOf(
  matching: Matching,
  write: Insert | Merge | Copy,
  table: LogicalTable,
  algorithm: ColumnAlgorithm,
): Cell[] {
  const { root, insert } = matching.statement;
  const isOurs = (name: string): boolean => sameName(name, algorithm.column);
  const type = table.columns.find(({ name }) => isOurs(name))?.type;
  const positionIn = (listed: readonly string[]): number | undefined => {
    const visible = table.columns.filter(({ invisible }) => !invisible).map(({ name }) => name);
    const names = listed.length > 0 ? listed : visible;
    return names.length > 0 ? names.findIndex(isOurs) : undefined;
  };
  const copied = (column: BoundColumn | undefined): Cell => {
    const origin = originOf(column);
    const alike =
      origin && algorithmsOf(matching, origin.table.table, 'insert').includes(algorithm);
    return alike && isOurs(origin.column.name) ? 'copied' : undefined;
  };
  const cellOf = (value: Expression | undefined): Cell => {
    if (!value || value.kind === 'default') return omitted;
    if (value.kind === 'column') return copied(matching.statement.column(value));
    return spellingsOf(matching, value, type);
  };
  const cellIn = (row: readonly Expression[], at: number | undefined): Cell =>
    at === undefined || row.some(({ kind }) => kind === 'star') ? undefined : cellOf(row[at]);

  if (write.kind === 'merge') {
    return write.branches
      .filter(({ action }) => action === 'insert')
      .map(({ columns, values }) =>
        cellIn(values, positionIn(columns.map((it) => it.column.name))),
      );
  }
  if (write.kind === 'copy') {
    const assigned = write.assignments?.find(({ targets }) =>
      isOurs(targets[0]?.column.name ?? ''),
    );
    const index = positionIn(insert?.columns ?? []);
    if (assigned || index === undefined || write.endpoint !== 'client') return [undefined];
    return [index < 0 ? omitted : operandSpellings(matching, { kind: 'parameter', index }, type)];
  }

  // The binder knows when a short row leaves out a generated key.
  const isRoot = write === root.node;
  const listed = isRoot ? (insert?.columns ?? []) : write.columns.map((it) => it.column.name);
  const at = positionIn(listed);
  const body = write.source?.body;
  if (!body || at === -1) return body?.kind === 'values' ? body.rows.map(() => omitted) : [omitted];
  if (body.kind === 'values') return body.rows.map(({ elements }) => cellIn(elements, at));
  if (body.kind !== 'select' || at === undefined) return [undefined];
  const outputs = isRoot ? root.parts.find(({ select }) => select === body)?.outputs : undefined;
  const output: Output | undefined = outputs?.[at];
  if (output)
    return [output.column ? copied(output.column) : output.expression && cellOf(output.expression)];
  return [
    cellIn(
      body.items.map(({ expression }) => expression),
      at,
    ),
  ];
}
