import type { Node, Span } from '@shardloom/ast';
import type { BoundColumn, Lineage, Planning, RenderContext, Token } from '@shardloom/spi';
import type { Encrypted } from '../column.ts';
import type { Role } from '../rule.ts';

export type Write = (context: RenderContext) => string;

/** What the steps of one translation gather. */
export interface Rewriting extends Planning {
  readonly lineage: Lineage<Encrypted>;
  readonly tokens: Token[];
  readonly claimed: Set<Node>;
  /** What the subquery of an IN has to give, by that comparison. */
  readonly wanted: Map<Node, Role>;
  /** Columns whose groups go by their assisted column, so that any one ciphertext stands for all. */
  readonly grouped: Set<BoundColumn | undefined>;
  /** The parameters that hold plaintext, by their index. */
  readonly parameters: Map<number, Encrypted>;
  varies: boolean;
  replace(span: Span, render: Write): void;
  insert(position: number, render: Write): void;
}

export function startRewriting(planning: Planning, lineage: Lineage<Encrypted>): Rewriting {
  const tokens: Token[] = [];
  return {
    ...planning,
    lineage,
    tokens,
    claimed: new Set(),
    wanted: new Map(),
    grouped: new Set(),
    parameters: new Map(),
    varies: false,
    replace: (span, write) => void tokens.push(spaced(span, write)),
    insert: (start, render) => void tokens.push({ start, stop: start, render }),
  };
}

export function list(writes: readonly Write[]): Write {
  return (context) => writes.map((write) => write(context)).join(', ');
}

/** What it writes must not run into its neighbours, as it would in `LIKE'a%'AND`. */
function spaced({ start, stop }: Span, write: Write): Token {
  let gaps: string[] | undefined;
  return {
    start,
    stop,
    render(context) {
      gaps ??= [start - 1, stop].map((at) =>
        /[^\s(),;]/.test(context.typed({ start: at, stop: at + 1 })) ? ' ' : '',
      );
      return gaps.join(write(context));
    },
  };
}
