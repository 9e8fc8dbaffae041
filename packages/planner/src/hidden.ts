import type { Call, Expression } from '@shardloom/ast';
import type { Aggregate, MergeKey, RenderContext, Term, Token } from '@shardloom/spi';
import { originOf, Refusal, required } from '@shardloom/spi';
import { collationOf } from './collation.ts';
import {
  callName,
  columnOf,
  isAggregate,
  narrowIt,
  ownCalls,
  routineOf,
  type Planning,
} from './planning.ts';

type Text = (context: RenderContext) => string;

/** The extra columns that the units return for the merger, and the aggregates that fill them. */
export class HiddenColumns {
  readonly aggregates: Aggregate[] = [];
  private readonly columns: Text[] = [];
  private readonly keys = new Map<object, MergeKey>();

  /** `combining` says that the merger adds up groups, rather than taking rows as they are. */
  constructor(
    private readonly planning: Planning,
    private readonly width: number,
    private readonly combining: boolean,
  ) {}

  get count(): number {
    return this.columns.length;
  }

  /** A hidden column that holds the term's final value, for the merger to compare. */
  key(term: Term): MergeKey {
    const identity = term.column ?? term;
    const known = this.keys.get(identity);
    if (known) return known;
    const key = { column: this.add(this.text(term)), collation: collationOf(this.planning, term) };
    this.keys.set(identity, key);
    this.combine(term, key.column);
    return key;
  }

  /** Arranges for `column` to hold the term's value over the whole group. */
  combine(term: Term, column: number): void {
    const { expression } = term;
    const inner = ownCalls([expression]).find((call) => isAggregate(this.planning, call));
    if (!this.combining || !inner) return;
    if (expression !== inner && !this.isCastOfTotal(expression, inner)) {
      throw new Refusal(
        `an expression over ${callName(inner)} on several shards`,
        'Select the aggregate by itself, or add the sharding key to GROUP BY.',
      );
    }
    const kind = this.kindOf(inner);
    if (kind === 'sum') this.aggregates.push({ kind, column });
    else if (kind === 'avg') {
      const [sum, count] = [this.add(renamed(inner, 'sum')), this.add(renamed(inner, 'count'))];
      this.aggregates.push({ kind, column, sum, count });
    } else {
      const keyColumn = column < this.width ? this.add(this.text(term)) : column;
      const key = { column: keyColumn, collation: collationOf(this.planning, term) };
      this.aggregates.push({ kind, column, key });
    }
  }

  /** Appends the columns to the select list. */
  token(): Token {
    const select = required(this.planning.statement.root.select, 'the select list');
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

  private kindOf(call: Call): Aggregate['kind'] {
    // An extension's overload, such as max(citext), is turned down later by its result's type.
    const builtIn =
      call.name.qualifiers.length === 0 || routineOf(this.planning, call)?.code === undefined;
    const kind = builtIn
      ? this.planning.dialect.semantics.aggregate(call.name.name.name)
      : undefined;
    // A value that two shards both hold would be counted twice, which only MIN and MAX forgive.
    const twice = call.distinct && kind !== 'min' && kind !== 'max' && !this.isSoleKey(call.args);
    if (kind && !twice) return kind;
    throw new Refusal(
      `${call.name.name.name}(${kind ? 'DISTINCT ...' : ''}) over several shards`,
      `Add the sharding key to GROUP BY. ${narrowIt}`,
    );
  }

  /** `count(*)::int` adds up like the count itself, since the cast changes no partial result. */
  private isCastOfTotal(expression: Expression | undefined, call: Call): boolean {
    if (expression?.kind !== 'cast' || expression.operand !== call) return false;
    const target = this.planning.dialect.semantics.declaredType(expression.type);
    const { name } = call.name.name;
    const family = originOf(columnOf(this.planning, call.args[0]))?.column.type.family;
    const whole = name === 'count' || (name === 'sum' && family === 'integer');
    return whole && (target === 'integer' || target === 'decimal');
  }

  /** A table's only partitioning key: no value of it is on two units. */
  private isSoleKey([argument]: readonly Expression[]): boolean {
    const base = columnOf(this.planning, argument)?.base;
    const placement = base?.table.table.placement;
    if (!base?.column.type.family || placement?.kind !== 'partitioned') return false;
    return placement.keys.every((key) => key === base.column.name.toLowerCase());
  }

  private text({ expression, column, owner: starOwner }: Term): Text {
    if (expression) return (context) => `(${context.text(expression)})`;
    const { syntax } = this.planning.dialect;
    const name = syntax.identifier(required(column, "a star's column").name);
    const table = column?.base?.table;
    const owner = starOwner ?? table?.node.alias?.name.name ?? table;
    if (owner === undefined) return () => name;
    if (typeof owner === 'string') return () => `${syntax.identifier(owner)}.${name}`;
    return (context) => `${context.text(owner.node.name.name)}.${name}`;
  }
}

/** The same call, FILTER and all, of another function. */
function renamed(call: Call, name: string): Text {
  return (context) => name + context.text({ start: call.name.stop, stop: call.stop });
}
