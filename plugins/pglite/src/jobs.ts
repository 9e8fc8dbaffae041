/** What passes between the main thread and a worker. */

export interface WorkerData {
  /** Unset for a database in memory. */
  readonly folder: string | undefined;
  /** One counter: the bytes of replies that the connection has not taken yet. */
  readonly backlog: Int32Array;
}

export type Job =
  { readonly kind: 'login' | 'exchange'; readonly bytes: Uint8Array } | { readonly kind: 'close' };

export type Reply =
  /** Whole messages. The last reply to a job says so. */
  | { readonly kind: 'output'; readonly bytes: Uint8Array; readonly last: boolean }
  | { readonly kind: 'crash'; readonly reason: string };
