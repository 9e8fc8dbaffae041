import type { Hole, Span, Token } from '@shardloom/spi';

/** A part of the text that is not copied as it stands. */
export type Piece = Token | Hole;

export function isHole(piece: Piece): piece is Hole {
  return 'kind' in piece;
}

/** Sorts pieces so that each comes before those inside it, and checks that none straddle. */
export function sortPieces(holes: readonly Hole[], tokens: readonly Token[]): Piece[] {
  // The sort is stable: a token wraps a hole of the same span, and insertions keep their order.
  const pieces = [...tokens, ...holes].sort(
    (a, b) => a.start - b.start || Number(isEmpty(b)) - Number(isEmpty(a)) || b.stop - a.stop,
  );
  const open: Piece[] = [];
  for (const piece of pieces) {
    while ((open.at(-1)?.stop ?? Infinity) <= piece.start) open.pop();
    const outer = open.at(-1);
    if (outer && (piece.stop > outer.stop || isHole(outer))) {
      throw new Error(`rewrite tokens overlap at ${describe(outer)} and ${describe(piece)}`);
    }
    open.push(piece);
  }
  return pieces;
}

/**
 * The outermost pieces in a span, apart from those in `skip`. An insertion at either edge belongs
 * to the text around the span, unless `edges` says that there is none.
 */
export function piecesIn(
  pieces: readonly Piece[],
  span: Span,
  skip: readonly Piece[],
  edges: boolean,
): Piece[] {
  const found: Piece[] = [];
  let covered = span.start;
  for (let index = firstFrom(pieces, span.start); index < pieces.length; index++) {
    const piece = pieces[index];
    if (!piece || piece.start > span.stop) break;
    if (piece.start < covered || piece.stop > span.stop || skip.includes(piece)) continue;
    const atEdge = piece.start === span.start || piece.start === span.stop;
    if (isEmpty(piece) && atEdge && !edges) continue;
    found.push(piece);
    covered = piece.stop;
  }
  return found;
}

export function firstFrom(pieces: readonly Piece[], position: number): number {
  let low = 0;
  let high = pieces.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((pieces[middle]?.start ?? Infinity) < position) low = middle + 1;
    else high = middle;
  }
  return low;
}

function isEmpty(span: Span): boolean {
  return span.start === span.stop;
}

function describe(span: Span): string {
  return `${span.start}..${span.stop}`;
}
