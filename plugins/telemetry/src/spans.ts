import {
  defaultTextMapGetter,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import type { Attributes, Context, HrTime, Span, Tracer } from '@opentelemetry/api';
import { addHrTimes, millisToHrTime, W3CTraceContextPropagator } from '@opentelemetry/core';
import type { StatementRecord, Step, Timed } from './record.ts';
import { operationOf, textOf } from './wording.ts';

const propagator = new W3CTraceContextPropagator();
/** As sqlcommenter writes it, in a comment at the end. */
const parentComment = /traceparent='([\da-f-]{55})'[^*]*\*\/[\s;]*$/;

/** Spans are made only now, so a statement that is not sampled pays for none but its own. */
export function emitSpans(
  tracer: Tracer,
  dialect: string,
  record: StatementRecord,
  durationMs: number,
): void {
  // One reading of the wall clock for all, or else a child could seem to outlast its parent.
  const began = millisToHrTime(Date.now() - durationMs);
  const timeOf = (at: number): HrTime => addHrTimes(began, millisToHrTime(at - record.start));
  const end = (span: Span, { failure }: Timed, at: number): void => {
    if (failure !== undefined)
      span.setAttribute('error.type', failure).setStatus({ code: SpanStatusCode.ERROR });
    span.end(timeOf(at));
  };

  const operation = operationOf(record);
  const name = `${operation} ${record.database}`.trim();
  const root = tracer.startSpan(
    name,
    { kind: SpanKind.SERVER, startTime: began },
    callerOf(record),
  );
  if (!root.isRecording()) return;
  root.setAttributes({ 'db.system.name': dialect, 'db.operation.name': operation });
  root.setAttributes(ofStatement(record));

  const whole = { context: trace.setSpan(ROOT_CONTEXT, root), stop: record.start + durationMs };
  const parents = new Map<Step | undefined, typeof whole>();
  for (const step of record.steps) {
    const parent = parents.get(step.parent) ?? whole;
    const kind = step.target ? SpanKind.CLIENT : SpanKind.INTERNAL;
    const options = { kind, startTime: timeOf(step.start), attributes: ofStep(step) };
    const span = tracer.startSpan(step.name, options, parent.context);
    // A unit that nobody read to its end is over when its statement is.
    const stop = Math.min(step.stop ?? Infinity, parent.stop);
    parents.set(step, { context: trace.setSpan(ROOT_CONTEXT, span), stop });
    end(span, step, stop);
  }
  end(root, record, whole.stop);
}

function callerOf({ text }: StatementRecord): Context {
  const traceparent = parentComment.exec(text?.sql.slice(-1000) ?? '')?.[1];
  return propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter);
}

function ofStatement(record: StatementRecord): Attributes {
  return {
    'db.namespace': record.database,
    'db.query.text': textOf(record),
    'user.name': record.caller.user,
    'client.address': record.caller.address,
    'shardloom.connection': record.caller.id,
    'shardloom.tier': record.tier,
    'shardloom.units': record.units,
    'shardloom.rows': record.rows,
  };
}

function ofStep({ name, target, rows }: Step): Attributes {
  if (!target) return name === 'merge' ? { 'shardloom.rows': rows } : {};
  return {
    'shardloom.data_source': target.dataSource,
    'shardloom.tables': target.unit.nodes.flatMap((node) => node?.table ?? []),
    'shardloom.rows': rows,
  };
}
