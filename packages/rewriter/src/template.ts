import type { CompileTemplate, Hole, RenderContext, Span } from '@shardloom/spi';
import { firstFrom, isHole, piecesIn, sortPieces, type Piece } from './pieces.ts';

/**
 * Prepares a statement for writing out. `sql` is the text that the plan was made from; the
 * literals of a later statement with the same fingerprint come in through the holes.
 */
export const compileTemplate: CompileTemplate = (sql, holes, tokens, syntax) => {
  const pieces = sortPieces(holes, tokens);
  const whole = { start: 0, stop: sql.length };
  const outermost = piecesIn(pieces, whole, [], true);

  // A token may drop or repeat the parameters under it, and the server wants them without gaps.
  const isParameter = (piece: Piece): boolean => isHole(piece) && piece.kind === 'parameter';
  const count = holes.filter(isParameter).length;
  const renumber = syntax.numberedPlaceholders
    ? outermost.filter(isParameter).length < count
    : count > 0 && tokens.length > 0;

  let slots: Hole[] | undefined;

  return (unit, ordinal, values) => {
    const used: number[] | undefined = renumber ? [] : undefined;
    let numbers: Map<number, number> | undefined;
    // A token that asks for its own span must get what is under it, not itself again.
    const rendering: Piece[] = [];

    function placeholder(index: number): string {
      if (!used) return syntax.placeholder(index);
      const known = syntax.numberedPlaceholders ? numbers?.get(index) : undefined;
      if (known !== undefined) return syntax.placeholder(known);
      (numbers ??= new Map()).set(index, used.length);
      return syntax.placeholder(used.push(index) - 1);
    }

    function render(piece: Piece): string {
      if (!isHole(piece)) return piece.render(context);
      return piece.kind === 'slot' ? values.text(piece.index) : placeholder(piece.index);
    }

    function splice(span: Span, inside: readonly Piece[]): string {
      let text = '';
      let position = span.start;
      for (const piece of inside) {
        rendering.push(piece);
        text += sql.slice(position, piece.start) + render(piece);
        rendering.pop();
        position = piece.stop;
      }
      return text + sql.slice(position, span.stop);
    }

    function typed(span: Span): string {
      let text = '';
      let position = span.start;
      slots ??= slotsOf(pieces);
      for (let at = firstFrom(slots, span.start); ; at++) {
        const slot = slots[at];
        if (!slot || slot.stop > span.stop) break;
        text += sql.slice(position, slot.start) + values.text(slot.index);
        position = slot.stop;
      }
      return text + sql.slice(position, span.stop);
    }

    const context: RenderContext = {
      typed,
      unit,
      ordinal,
      values,
      text: (span) => splice(span, piecesIn(pieces, span, rendering, false)),
    };
    return { sql: splice(whole, outermost), parameters: used };
  };
};

function slotsOf(pieces: readonly Piece[]): Hole[] {
  return pieces.filter(isHole).filter(({ kind }) => kind === 'slot');
}
