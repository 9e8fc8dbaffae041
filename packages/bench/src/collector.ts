import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Collector {
  /** A `telemetry` block with everything on. */
  telemetry(sampleRatio: number): object;
  close(): void;
}

/** Takes spans and throws them away. */
export async function startCollector(): Promise<Collector> {
  const server = createServer((request, response) => {
    request.resume().on('end', () => response.end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1/traces`;
  return {
    telemetry: (sampleRatio) => ({
      http: { port: 0 },
      traces: { endpoint, sampleRatio },
      slowQuerySeconds: 5,
    }),
    close: () => server.close().closeAllConnections(),
  };
}
