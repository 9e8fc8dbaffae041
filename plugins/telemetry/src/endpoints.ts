import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Mistake, ObserverHost } from '@shardloom/spi';
import { messageOf } from '@shardloom/spi';
import type { Registry } from 'prom-client';
import type { HttpSettings } from './settings.ts';

type Answer = readonly [status: number, body: string, headers?: Record<string, string>];

/** Nobody logs in here, so a caller is allowed little. */
const limits = { maxHeaderSize: 8192, requestTimeout: 10_000, connectionsCheckingInterval: 5000 };
const maxConnections = 256;

/** Each worker has metrics of its own, and so a port of its own. Gives the function that stops it. */
export async function serveEndpoints(
  settings: HttpSettings & { readonly worker: number; readonly mistake: Mistake },
  registry: Registry,
  host: ObserverHost,
): Promise<() => void> {
  async function answerTo({ method, url = '' }: IncomingMessage): Promise<Answer> {
    if (method !== 'GET' && method !== 'HEAD')
      return [405, 'only GET and HEAD\n', { allow: 'GET, HEAD', connection: 'close' }];
    switch (url.split('?')[0]) {
      case '/metrics':
        return [200, await registry.metrics(), { 'content-type': registry.contentType }];
      case '/healthz':
        return [200, 'ok\n'];
      case '/readyz':
        return host.isReady() ? [200, 'ready\n'] : [503, 'not accepting clients\n'];
      default:
        return [404, 'there are /metrics, /healthz and /readyz\n'];
    }
  }

  const complain = (error: unknown): void =>
    host.logger.error({ error: messageOf(error) }, 'a telemetry endpoint cannot answer');
  const server = createServer(limits, (request, response) => {
    answerTo(request).then(
      ([status, body, headers]) =>
        response.writeHead(status, { 'content-type': 'text/plain', ...headers }).end(body),
      (error: unknown) => {
        complain(error);
        response.destroy();
      },
    );
  });
  server.maxConnections = maxConnections;
  const wanted = settings.port && settings.port + settings.worker;
  try {
    await once(server.listen({ host: settings.host, port: wanted, exclusive: true }), 'listening');
  } catch (error) {
    throw settings.mistake(['http', 'port'], messageOf(error));
  }
  server.on('error', complain);
  const { address, port } = server.address() as AddressInfo;
  host.logger.info({ address, httpPort: port }, 'telemetry is listening');
  return () => server.close().closeAllConnections();
}
