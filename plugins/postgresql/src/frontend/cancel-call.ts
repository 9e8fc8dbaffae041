import type { Parameter } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';

/** Cancels the statement of the client that was greeted with this process id, if it may. */
export type CancelClient = (id: number) => Promise<boolean>;

export interface CancelCall {
  /** Has the call's parameter and result, and does nothing. */
  readonly standIn: string;
  run(cancel: CancelClient, parameters: readonly Parameter[]): Promise<void>;
}

const call = /^\s*select\s+(?:pg_catalog\.)?pg_cancel_backend\s*\(\s*(\$1|\d+)\s*\)[\s;]*$/i;

/** Some clients cancel by `SELECT pg_cancel_backend(id)`, with an id that no server has heard of. */
export function cancelCall(sql: string): CancelCall | undefined {
  const argument = call.exec(sql)?.[1];
  if (argument === undefined) return undefined;
  return {
    standIn: `SELECT ${argument}::int4 IS NOT NULL AS pg_cancel_backend`,
    async run(cancel, [parameter]) {
      if (await cancel(argument === '$1' ? integerIn(parameter) : Number(argument))) return;
      throw new Refusal(
        "pg_cancel_backend() of a process that is not one of this user's clients here",
        'Give the id that the driver got at login.',
      );
    },
  };
}

function integerIn(parameter: Parameter | undefined): number {
  if (!parameter?.bytes) return NaN;
  const bytes = Buffer.from(parameter.bytes);
  if (parameter.format === 'text') return Number(bytes.toString());
  return bytes.length === 4 ? bytes.readInt32BE() : NaN;
}
