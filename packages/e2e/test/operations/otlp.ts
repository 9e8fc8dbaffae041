import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import protobuf from 'protobufjs';

/** The fields of OTLP's trace request that the tests read, by their numbers in the protocol. */
const Request = protobuf
  .parse(
    `syntax = "proto3";
    message Request { repeated ResourceSpans resources = 1; }
    message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopes = 2; }
    message Resource { repeated Pair attributes = 1; }
    message ScopeSpans { repeated Span spans = 2; }
    message Span {
      bytes trace = 1; bytes id = 2; bytes parent = 4; string name = 5; int32 kind = 6;
      fixed64 start = 7; fixed64 end = 8; repeated Pair attributes = 9; Status status = 15;
    }
    message Status { int32 code = 3; }
    message Pair { string key = 1; Value value = 2; }
    message Value { oneof one { string text = 1; int64 integer = 3; List list = 5; } }
    message List { repeated Value values = 1; }`,
  )
  .root.lookupType('Request');

const plain = (value) =>
  value.one === 'list'
    ? value.list.values.map(plain)
    : value.one === 'integer'
      ? Number(value.integer)
      : value.text;
const fields = (pairs) => Object.fromEntries(pairs.map(({ key, value }) => [key, plain(value)]));
const hex = (bytes) => Buffer.from(bytes).toString('hex');

/** An OTLP/HTTP receiver. `bytes` is all that it has been sent. */
export async function startReceiver() {
  const receiver = { spans: [], bytes: '', headers: {} };
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    if (request.url !== '/v1/traces') return response.writeHead(404).end();
    receiver.bytes += body.toString('latin1');
    receiver.headers = request.headers;
    for (const { resource, scopes } of Request.decode(body).resources) {
      for (const span of scopes.flatMap(({ spans }) => spans)) {
        receiver.spans.push({
          name: span.name,
          kind: span.kind,
          trace: hex(span.trace),
          id: hex(span.id),
          parent: hex(span.parent),
          start: BigInt(span.start.toString()),
          end: BigInt(span.end.toString()),
          failed: span.status?.code === 2,
          attributes: fields(span.attributes),
          resource: fields(resource.attributes),
        });
      }
    }
    response.writeHead(200, { 'content-type': 'application/x-protobuf' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(receiver, {
    endpoint: `http://127.0.0.1:${server.address().port}/v1/traces`,
    close: () => server.close().closeAllConnections(),
  });
}
