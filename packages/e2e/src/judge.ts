import {
  openMysqlOracle,
  openOracle,
  type CompareOptions,
  type Endpoint,
  type Protocol,
  type Verdict,
} from '@shardloom/testkit';

export type Params = readonly (string | number | null)[];

/** What the oracles of both protocols have in common. */
export interface Judge {
  compare(sql: string, params?: Params, options?: CompareOptions): Promise<Verdict>;
  close(): Promise<void>;
}

export function openJudge(
  protocol: Protocol,
  endpoints: { readonly subject: Endpoint; readonly reference: Endpoint },
): Promise<Judge> {
  return protocol === 'postgresql' ? openOracle(endpoints) : openMysqlOracle(endpoints);
}
