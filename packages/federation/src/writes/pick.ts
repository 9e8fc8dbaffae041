import type { TableColumn } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { isRepeatable, nameOf, type Survey } from '../survey.ts';
import { clause, withParentheses } from '../text.ts';
import type { Change, Changing, Setting } from './change.ts';
import { nullConstant, readConstants, wantedOf, type Constants, type Wanted } from './constants.ts';
import { requireIdentified } from './identity.ts';
import { requireSameText, underLocks, withOf } from './reading.ts';

/** A row that a write has found, and locked. */
export interface Picked {
  readonly identity: Constants;
  /** Its sharding key gets another value. */
  readonly moves: boolean;
  /** The new value, of a setting that is not local or in a change of keys. */
  valueOf(setting: Setting): string;
  /** In a change of keys, the value of a column that is not set. */
  kept(column: TableColumn): string;
}

/** The query that finds a write's rows, with whatever has to be known about each. */
export class Picking {
  private readonly items: (Wanted & { readonly sql: string })[] = [];
  private readonly readers: readonly ((row: Constants) => Picked)[];

  constructor(
    private readonly survey: Survey,
    private readonly node: Changing,
    private readonly changes: readonly Change[],
  ) {
    this.readers = changes.map((change) => this.readerOf(change));
    const computed = changes.flatMap(({ settings, keys }) =>
      settings.filter(({ local }) => !local || keys.length > 0).map(({ value }) => value),
    );
    requireSameText(survey, [...computed, ...(node.where ? [node.where] : [])], this.items);
  }

  query(more: readonly string[], locks = true): string {
    const { survey, node, changes } = this;
    const write = underLocks(survey, survey.write);
    const items = [...this.items.map(({ sql }) => sql), ...more];
    const from = node.kind === 'joinedWrite' ? node.from : [node.table, ...node.from];
    const names = changes.map(({ bound }) => survey.quote(nameOf(bound)));
    const keepsRows = changes.every(({ settings, keys }) => settings[0] && !keys[0]);
    return [
      `${withOf(node, write)}SELECT ${items.map((sql, at) => `${sql} AS ${survey.prefix}w${at}`).join(', ')}`,
      clause(
        'FROM',
        from.map((item) => write(withParentheses(survey.host.sql, item))),
      ),
      node.where ? ` WHERE ${write(node.where)}` : '',
      clause('ORDER BY', node.orderBy?.map((item) => write(item)) ?? []),
      node.limit ? ` ${write(node.limit)}` : '',
      locks ? ` ${survey.staging.writing.lockRows(names, keepsRows)}` : '',
    ].join('');
  }

  /** For each change its rows, in order. A join may give a row twice, or pad with one that is none. */
  async read(locks = true): Promise<Picked[][]> {
    const rows = await readConstants(this.survey, this.items, (more) => this.query(more, locks));
    return this.changes.map(({ bound: { table }, identity, keyless }, at) => {
      const all = rows.map(required(this.readers[at], 'a reader'));
      if (keyless) return all;
      const mayPad = this.node.kind === 'joinedWrite' && table.parts.some((it) => it.primary);
      const found = new Map<string, Picked>();
      for (const picked of all) {
        if (mayPad && picked.identity.every((value) => value === nullConstant)) continue;
        requireIdentified(table, identity, picked.identity);
        const name = JSON.stringify(picked.identity);
        if (!found.has(name)) found.set(name, picked);
      }
      return [...found.values()];
    });
  }

  private select(item: Picking['items'][number]): (row: Constants) => string {
    const place = this.items.push(item) - 1;
    return (row) => required(row[place], 'a selected value');
  }

  private readerOf({ bound, identity, settings, keys }: Change): (row: Constants) => Picked {
    const { survey } = this;
    const { supply } = survey.dialect;
    const spell = ({ name }: TableColumn): string =>
      `${survey.quote(nameOf(bound))}.${survey.quote(name)}`;
    const isKept = (column: TableColumn): boolean =>
      keys.length > 0 && !column.computed && !settings.some((it) => it.column === column);
    const old = new Map(
      [...new Set([...identity, ...bound.table.columns.filter(isKept)])].map((column) => [
        column,
        this.select({ sql: spell(column), target: column, from: column }),
      ]),
    );
    const needed = settings.filter(({ local }) => !local || keys.length > 0);
    const fresh = new Map(needed.map((setting) => [setting, this.valueOf(setting)]));

    const comparisons = keys.map((setting) => {
      const { column, value, local, selected = '' } = setting;
      if (!local || value.kind === 'default' || !isRepeatable(survey, value))
        return [old.get(column), fresh.get(setting)];
      // As the column's type, since `5`, `'5'` and a bound 5 all leave a 5 as it is.
      return [spell(column), selected].map((sql) =>
        this.select({ sql: supply.capture(sql, column), target: column }),
      );
    });
    return (row) => {
      const kept = (column: TableColumn): string => required(old.get(column), 'a column')(row);
      return {
        identity: identity.map(kept),
        moves: comparisons.some(([before, after]) => before?.(row) !== after?.(row)),
        valueOf: (setting) => required(fresh.get(setting), 'a new value')(row),
        kept,
      };
    };
  }

  private valueOf({ column, value, local, selected }: Setting): (row: Constants) => string {
    const { survey } = this;
    // These take their types from the column that they are stored in.
    if (local && ['literal', 'constant', 'parameter', 'default'].includes(value.kind))
      return () => survey.write(value);
    const typed = survey.write(value);
    const sql = `(${selected === typed ? underLocks(survey, survey.write)(value) : required(selected, 'a value')})`;
    if (value.kind === 'default') return this.select({ target: column, sql });
    return this.select({ ...wantedOf(survey, column, value, sql), sql });
  }
}
