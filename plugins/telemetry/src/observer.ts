import type { Observer, ObserverHost } from '@shardloom/spi';
import { serveEndpoints } from './endpoints.ts';
import { openMetrics } from './metrics.ts';
import type { Sink } from './record.ts';
import { Recorder } from './recorder.ts';
import { ObservedSession } from './session.ts';
import type { Settings } from './settings.ts';
import { slowLog } from './slow-log.ts';

export async function observe(settings: Settings, host: ObserverHost): Promise<Observer> {
  const { http, slowQuerySeconds, mistake } = settings;
  const worker = Number(process.env.SHARDLOOM_WORKER ?? 0);
  const sessions = new Set<ObservedSession>();
  const sinks: Sink[] = [];

  if (slowQuerySeconds !== undefined) sinks.push(slowLog(slowQuerySeconds, host.logger));
  const traces =
    settings.traces && (await import('./traces.ts')).openTraces(settings.traces, worker, host);
  if (traces) sinks.push(traces);
  let stopServing: (() => void) | undefined;
  if (http) {
    const metrics = openMetrics(host, sessions);
    sinks.push(metrics);
    stopServing = await serveEndpoints({ ...http, worker, mistake }, metrics.registry, host);
  }

  return {
    async openSession(options) {
      const { user, client } = options;
      const probe = new Recorder(sinks);
      const caller = { user: user.name, address: client?.address, id: client?.id };
      const inner = await host.openSession({ ...options, probe });
      return new ObservedSession(inner, probe, caller, sessions);
    },
    async close() {
      stopServing?.();
      await traces?.close();
    },
  };
}
