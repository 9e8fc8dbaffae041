import type {
  ColumnRef,
  CommonTable,
  Expression,
  FromItem,
  Identifier,
  Node,
} from '@shardloom/ast';
import type { Query, QueryBody, Span, TableRef } from '@shardloom/ast';
import { childrenOf } from '@shardloom/ast';
import type { Sourced } from './statement.ts';

/** Whose column a name stands for: a source's, in any case, or one that is spelt just so. */
export type Owner = 'source' | 'other';

/** Finds the owner of one name, as SQL's scopes have it. The binder cannot, since it knows no source. */
export class Scopes {
  private readonly outputs = new Map<Query, Owner | undefined>();

  /** `declaring` are the database's own tables that have the name. */
  constructor(
    private readonly statement: Sourced,
    private readonly name: string,
    private readonly declaring: readonly TableRef[],
  ) {}

  ownerOf(column: ColumnRef): Owner | undefined {
    const qualifier = column.qualifiers.at(-1)?.name;
    for (const scope of pathTo(this.statement.ast, column).reverse()) {
      const sorts = scope.kind === 'query' && scope.orderBy.some((key) => holds(key, column));
      const isKey = sorts && scope.orderBy.some(({ expression }) => expression === column);
      const output = isKey && qualifier === undefined ? this.outputOf(scope) : undefined;
      const items = itemsOf(sorts ? scope.body : scope, column).filter((it) =>
        isCalled(it, qualifier),
      );
      const owner = output ?? either(items.map((item) => this.ownerIn(item)));
      if (owner || (qualifier !== undefined && items.length > 0)) return owner;
    }
    return undefined;
  }

  private ownerIn(item: FromItem): Owner | undefined {
    if (this.isAmong(item.alias?.columns)) return 'other';
    if (item.kind === 'join') return either([item.left, item.right].map((it) => this.ownerIn(it)));
    if (item.kind === 'derived') return this.outputOf(item.query);
    if (item.kind !== 'table') return undefined;
    const { references, others, ast } = this.statement;
    if (others.includes(item)) return this.declaring.includes(item) ? 'other' : undefined;
    const source = references.find(({ node }) => node === item)?.table;
    const isIt = ({ name }: { name: string }): boolean =>
      name.toLowerCase() === this.name.toLowerCase();
    if (source) return source.columns.some(isIt) ? 'source' : undefined;
    const common = commonTableOf(ast, item);
    if (this.isAmong(common?.columns)) return 'other';
    return common?.statement.kind === 'query' ? this.outputOf(common.statement) : undefined;
  }

  private outputOf(query: Query): Owner | undefined {
    // Unset meanwhile, which ends a recursion.
    if (!this.outputs.has(query))
      this.outputs.set(query, undefined).set(query, this.selectedBy(query.body));
    return this.outputs.get(query);
  }

  private selectedBy(body: QueryBody): Owner | undefined {
    if (body.kind === 'query') return this.outputOf(body);
    if (body.kind === 'setOperation') return this.selectedBy(body.left);
    if (body.kind !== 'select') return undefined;
    const owners = body.items.flatMap(({ alias, expression }) => {
      if (alias) return alias.name === this.name ? 'other' : [];
      if (expression.kind === 'star') {
        return itemsOf(body, expression)
          .filter((item) => isCalled(item, expression.qualifiers.at(-1)?.name))
          .map((item) => this.ownerIn(item));
      }
      let value: Expression = expression;
      while (value.kind === 'cast') value = value.operand;
      if (value.kind !== 'column') return [];
      if (value.name.name === this.name) return this.ownerOf(value);
      return value.name.name === this.name.toLowerCase() && this.ownerOf(value) === 'source'
        ? 'source'
        : [];
    });
    return either(owners);
  }

  private isAmong(names: readonly Identifier[] = []): boolean {
    return names.some(({ name }) => name === this.name);
  }
}

function either(owners: readonly (Owner | undefined)[]): Owner | undefined {
  return owners.includes('other') ? 'other' : owners.find((owner) => owner);
}

function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.stop <= outer.stop;
}

/** The nodes around one, from the outermost. */
function pathTo(root: Node, target: Node): Node[] {
  const child = childrenOf(root).find((each) => holds(each, target));
  return child && child !== target ? [root, ...pathTo(child, target)] : [root];
}

/** The tables of a SELECT or a write that can be seen from a place in it. */
function itemsOf(scope: Node, place: Span): FromItem[] {
  if ('with' in scope && scope.with && holds(scope.with, place)) return [];
  const opened = (node: Node): FromItem[] => {
    if (node.kind === 'join' && (!node.alias || holds(node, place)))
      return [node.left, node.right].flatMap(opened);
    const isItem =
      node.kind === 'table' ||
      node.kind === 'derived' ||
      node.kind === 'functionTable' ||
      node.kind === 'join';
    return isItem ? [node] : [];
  };
  const items = childrenOf(scope).flatMap(opened);
  const own = items.find((item) => holds(item, place));
  if (!own) return items;
  return own.kind === 'derived' && !own.lateral ? [] : items.slice(0, items.indexOf(own));
}

function isCalled(item: FromItem, qualifier: string | undefined): boolean {
  const name = item.alias?.name ?? (item.kind === 'table' ? item.name.name : undefined);
  return qualifier === undefined || name?.name === qualifier;
}

function commonTableOf(root: Node, table: TableRef): CommonTable | undefined {
  return pathTo(root, table)
    .flatMap((node) => {
      const { tables = [], recursive = false } = ('with' in node && node.with) || {};
      return tables.filter((common) => recursive || common.stop <= table.start);
    })
    .findLast(({ name }) => name.name === table.name.name.name);
}
