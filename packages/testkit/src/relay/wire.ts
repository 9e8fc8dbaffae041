/** The client sends requests, and the server answers. */
export type Direction = 'request' | 'answer';

export interface Frame {
  readonly length: number;
  /** Set if the frame asks for a statement to be run, or answers that. */
  readonly sql?: string | undefined;
}

/** Follows one connection. Each side reads the first frame of some bytes, once that is whole. */
export type Wire = Readonly<Record<Direction, (bytes: Buffer) => Frame | undefined>>;
