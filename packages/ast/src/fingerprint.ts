/** A statement's text with its literals lifted out. */
export interface Fingerprint {
  /** Equal for two texts exactly when they differ only in literals of the same types. */
  readonly key: string;
  /** Where the literals are: the start and stop of the first, then of the second, and so on. */
  readonly slots: readonly number[];
  /** Whether anything but semicolons, space and comments follows a semicolon. */
  readonly multiple: boolean;
}
