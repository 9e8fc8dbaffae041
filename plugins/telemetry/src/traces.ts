import { hostname } from 'node:os';
import { ExportResultCode } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { defaultResource, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { ParentBasedSampler, TraceIdRatioBasedSampler } from '@opentelemetry/sdk-trace-base';
import type { SpanExporter } from '@opentelemetry/sdk-trace-base';
import type { Logger, ObserverHost } from '@shardloom/spi';
import type { Sink } from './record.ts';
import type { TraceSettings } from './settings.ts';
import { emitSpans } from './spans.ts';

/** With its retries. It bounds what a dead collector adds to a shutdown. */
const exportMs = 3000;
/** Spans that do not fit are dropped, so a slow collector never holds up a statement. */
const batches = { maxQueueSize: 8192, scheduledDelayMillis: 1000 };

export interface Traces extends Sink {
  /** Sends what is left. */
  close(): Promise<void>;
}

export function openTraces(settings: TraceSettings, worker: number, host: ObserverHost): Traces {
  const { endpoint: url, headers, sampleRatio, serviceName } = settings;
  const exporter = new OTLPTraceExporter({ url, headers, timeoutMillis: exportMs });
  const provider = new BasicTracerProvider({
    resource: defaultResource().merge(
      resourceFromAttributes({
        'service.name': serviceName,
        'service.instance.id': `${hostname()}:${process.pid}`,
        'shardloom.worker': worker,
      }),
    ),
    sampler: new ParentBasedSampler({ root: new TraceIdRatioBasedSampler(sampleRatio) }),
    spanProcessors: [new BatchSpanProcessor(reporting(exporter, host.logger), batches)],
  });
  const tracer = provider.getTracer('@shardloom/telemetry');
  return {
    statement: (record, durationMs) => emitSpans(tracer, host.dialect, record, durationMs),
    // A failure has been logged already.
    close: () => provider.shutdown().catch(() => undefined),
  };
}

/** Logs once when exports begin to fail, and once when they work again. */
function reporting(exporter: SpanExporter, logger: Logger): SpanExporter {
  let failing = false;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        const failed = result.code === ExportResultCode.FAILED;
        if (failed && !failing)
          logger.warn({ error: result.error?.message }, 'spans cannot be exported');
        if (failing && !failed) logger.info({}, 'spans are exported again');
        failing = failed;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}
