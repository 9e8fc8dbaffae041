import type { Mistake, ObserverConfig } from '@shardloom/spi';
import { z } from 'zod';

export interface HttpSettings {
  readonly host: string;
  /** Zero picks a free one. */
  readonly port: number;
}

export interface TraceSettings {
  readonly endpoint: string;
  readonly headers: Record<string, string>;
  readonly sampleRatio: number;
  readonly serviceName: string;
}

export interface Settings {
  readonly http?: HttpSettings | undefined;
  readonly traces?: TraceSettings | undefined;
  readonly slowQuerySeconds?: number | undefined;
  readonly mistake: Mistake;
}

export function readSettings(config: ObserverConfig): Settings {
  const schema = z.strictObject({
    http: z
      .strictObject({ host: z.string().default('127.0.0.1'), port: z.int().min(0).max(65535) })
      .optional(),
    traces: z
      .strictObject({
        endpoint: z.string(),
        headers: z.record(z.string(), z.string()).default({}),
        sampleRatio: z.number().min(0).max(1).default(1),
        serviceName: z.string().default('shardloom'),
      })
      .optional(),
    slowQuerySeconds: z.number().min(0).optional(),
  });
  const settings = { ...config.read(schema), mistake: config.mistake };
  if (settings.traces) checkTraces(settings.traces, config.mistake);
  return settings;
}

/** Either may hold a secret, which the exporter's own errors would quote. */
function checkTraces({ endpoint, headers }: TraceSettings, mistake: Mistake): void {
  if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint))
    throw mistake(['traces', 'endpoint'], 'expected a URL such as http://collector:4318/v1/traces');
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[\w.-]+$/.test(name) || !/^[ -~]*$/.test(value))
      throw mistake(['traces', 'headers', name], 'cannot be sent as an HTTP header');
  }
}
