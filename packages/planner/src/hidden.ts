import type { Call, Select } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type {
  Aggregate,
  KeyUse,
  MergeKey,
  RenderContext,
  SortKeySql,
  Term,
  Token,
} from '@shardloom/spi';
import { originOf, Refusal, required, sameTerm } from '@shardloom/spi';
import { isCastOfTotal, kindOf, onlyKeysAreDistinct } from './aggregates.ts';
import { collationOf } from './collation.ts';
import { hidesDigits } from '@shardloom/spi';
import {
  callName,
  columnOf,
  isAggregate,
  isGrouped,
  narrowIt,
  ownCalls,
  insertAt,
  type Planning,
} from './planning.ts';
import { requireRepeatable } from './repeatable.ts';

type Text = (context: RenderContext) => string;

const asItIs: SortKeySql = { value: (term) => term, weights: undefined };

/** The extra columns that the units return for the merger, and the aggregates that fill them. */
export class HiddenColumns {
  readonly aggregates: Aggregate[] = [];
  private readonly columns: Text[] = [];
  /** By term, and then by the SQL around it. */
  private readonly keys = new Map<object, Map<string, MergeKey>>();

  private readonly subgroups: { readonly term: Term; readonly key: MergeKey }[] = [];

  /** `combining` says that the merger adds up groups, rather than taking rows as they are. */
  constructor(
    private readonly planning: Planning,
    private readonly width: number,
    private readonly combining: boolean,
  ) {}

  get count(): number {
    return this.columns.length;
  }

  /** Hidden columns that hold the term's final value, for the merger to compare. */
  key(term: Term, use: KeyUse): MergeKey {
    const total = this.totalIn(term);
    const sql = this.sqlOf(term, use);
    const identity = term.column ?? term;
    const known = this.keys.get(identity) ?? new Map<string, MergeKey>();
    const shape = `${sql.value('?')}, ${sql.weights?.('?') ?? ''}`;
    const key = known.get(shape) ?? this.addKey(term, sql);
    if (total && !known.has(shape)) {
      for (const column of [key.column, key.weights])
        if (column !== undefined) this.fill(column, total, () => key);
    }
    this.keys.set(identity, known.set(shape, key));
    return key;
  }

  /** Arranges for one of the client's columns to hold the term's value over the whole group. */
  combine(term: Term, column: number): void {
    const total = this.totalIn(term);
    if (total) this.fill(column, total, () => this.addKey(term, this.sqlOf(term, 'extreme')));
  }

  get regroups(): boolean {
    return this.subgroups.length > 0;
  }

  tokens(): Token[] {
    const select = required(this.planning.statement.root.select, 'the select list');
    return [
      ...(this.count > 0 ? [this.selecting(select)] : []),
      ...(this.regroups ? [this.grouping(select)] : []),
    ];
  }

  private grouping({ having, windows, groupBy, stop }: Select): Token {
    if (having ?? windows.length > 0) {
      throw new Refusal('a DISTINCT aggregate with HAVING or WINDOW over several shards', narrowIt);
    }
    const names = this.subgroups
      .flatMap(({ key: { column, weights } }) => [column, weights ?? []].flat())
      .map((column) => `shardloom_${column - this.width}`);
    return insertAt(stop, () => `${groupBy.length > 0 ? ',' : ' GROUP BY'} ${names.join(', ')} `);
  }

  private selecting(select: Select): Token {
    const last = required(select.items.at(-1), 'a select item');
    const list: Text = (context) =>
      this.columns.map((text, index) => `, ${text(context)} AS shardloom_${index}`).join('');
    return select.form === 'table'
      ? {
          start: last.start,
          stop: last.stop,
          render: (context) => `SELECT *${list(context)} FROM `,
        }
      : { start: last.stop, stop: last.stop, render: (context) => `${list(context)} ` };
  }

  private add(text: Text): number {
    return this.width + this.columns.push(text) - 1;
  }

  private addKey(term: Term, { value, weights, exact }: SortKeySql, ofGroup = true): MergeKey {
    const { planning } = this;
    const text = this.text(term);
    const own = collationOf(planning, term);
    // A server knows a grouped expression only whole, and each parameter as a value of its own.
    const isKey =
      ofGroup &&
      isGrouped(planning, planning.statement.root) &&
      !term.column &&
      !ownCalls([term.expression]).some((call) => call.over ?? isAggregate(planning, call));
    const bound =
      !planning.dialect.syntax.numberedPlaceholders &&
      term.expression !== undefined &&
      findAll(term.expression, 'parameter').length > 0;
    if (isKey && term.expression && findAll(term.expression, 'query').length > 0)
      throw new Refusal(
        'a merge of groups by a subquery, which no aggregate may hold',
        'Use a join.',
      );
    const add = (wrap: SortKeySql['value'], aggregated: boolean): number =>
      this.add(around(aggregated ? (sql) => `min(${wrap(sql)})` : wrap, text));
    const key = {
      column: add(value, isKey && bound),
      collation: exact ? { ...own, weighable: true } : own,
    };
    return weights ? { ...key, weights: add(weights, isKey) } : key;
  }

  private sqlOf({ column, expression }: Term, use: KeyUse): SortKeySql {
    const { dialect, server } = this.planning;
    const { sortKeys } = dialect.semantics;
    const call = expression?.kind === 'cast' ? expression.operand : expression;
    const kind = call?.kind === 'call' && dialect.semantics.aggregate(call.name.name.name);
    if (
      !sortKeys ||
      ((kind === 'sum' || kind === 'avg') && (this.combining || call === expression))
    )
      return asItIs;
    if (!kind || call !== expression) return sortKeys(originOf(column)?.column.type, use, server);
    // MIN and MAX give back one of their inputs, type and all.
    const sql = sortKeys(
      originOf(columnOf(this.planning, call.args[0]))?.column.type,
      'extreme',
      server,
    );
    // They pick among labels by their text, but a server may then sort the result by number.
    return { ...sql, exact: sql.exact && use !== 'order' };
  }

  /** The aggregate that the term is, if its partial results have to be combined. */
  private totalIn({ expression }: Term): Call | undefined {
    const inner = ownCalls([expression]).find((call) => isAggregate(this.planning, call));
    if (!this.combining || !inner) return undefined;
    if (expression === inner || isCastOfTotal(this.planning, expression, inner)) return inner;
    throw new Refusal(
      `an expression over ${callName(inner)} on several shards`,
      'Select the aggregate by itself, or add the sharding key to GROUP BY.',
    );
  }

  private fill(column: number, call: Call, key: () => MergeKey): void {
    const kind = kindOf(this.planning, call);
    if (kind === 'min' || kind === 'max') {
      this.aggregates.push({ kind, column, key: key() });
      return;
    }
    if (
      call.name.name.name !== 'count' &&
      call.args.some((argument) => hidesDigits(this.planning, argument))
    ) {
      throw new Refusal(
        `${callName(call)} of a quotient over several shards, which would each round their part`,
        'Give the argument a fixed number of digits, with ROUND or CAST.',
      );
    }
    const once =
      call.distinct && !onlyKeysAreDistinct(this.planning) ? this.distinctKeys(call) : undefined;
    if (kind === 'sum') this.aggregates.push({ kind, column, once });
    else {
      const [sum, count] = [this.add(renamed(call, 'sum')), this.add(renamed(call, 'count'))];
      this.aggregates.push({ kind, column, sum, count, once });
    }
  }

  /** The units group by a DISTINCT aggregate's arguments, so that the merger sees each value. */
  private distinctKeys(call: Call): MergeKey[] {
    return call.args.map((expression) => {
      const term = { expression, column: columnOf(this.planning, expression), owner: undefined };
      const known = this.subgroups.find((each) => sameTerm(this.planning, each.term, term));
      if (known) return known.key;
      const key = this.addKey(
        requireRepeatable(this.planning, term),
        this.sqlOf(term, 'equality'),
        false,
      );
      this.subgroups.push({ term, key });
      return key;
    });
  }

  private text({ expression, column, owner: starOwner }: Term): Text {
    if (expression) return (context) => `(${context.text(expression)})`;
    const { syntax } = this.planning.dialect;
    if (column?.name === '')
      throw new Refusal('a merge by a column of a subquery that has no alias', 'Give it one.');
    const name = syntax.identifier(required(column, "a star's column").name);
    const table = column?.base?.table;
    const owner = starOwner ?? table?.node.alias?.name.name ?? table;
    const { outputs = [] } = this.planning.statement.root;
    if (
      owner === undefined &&
      outputs.some((it) => it.name === column?.name && it.column !== column)
    )
      throw new Refusal(
        `a merge by a star's column "${column?.name ?? ''}", of which there are two`,
        'List the columns.',
      );
    if (owner === undefined) return () => name;
    if (typeof owner === 'string') return () => `${syntax.identifier(owner)}.${name}`;
    return (context) => `${context.text(owner.node.name.name)}.${name}`;
  }
}

/** Renders the text anew for each place that it has, so that each gets its own parameters. */
function around(wrap: (term: string) => string, text: Text): Text {
  const [head = '', ...tails] = wrap('\0').split('\0');
  return (context) => tails.reduce((sql, tail) => sql + text(context) + tail, head);
}

/** The same call, FILTER and all, of another function. */
function renamed(call: Call, name: string): Text {
  return (context) => name + context.text({ start: call.name.stop, stop: call.stop }).trimStart();
}
