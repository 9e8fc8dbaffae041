import { Writable } from 'node:stream';
import { SqlError } from '@shardloom/spi';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fromServer } from '../src/wire/codes.ts';
import { readDiagnostic, writeError, writeNotice } from '../src/wire/diagnostics.ts';
import { Framer, splitBatch } from '../src/wire/framer.ts';
import { Message, ProtocolViolation } from '../src/wire/message.ts';
import { scramKeys, scramProofs } from '../src/wire/passwords.ts';
import { readColumn, readCompletion, writeCompletion } from '../src/wire/results.ts';
import { Writer } from '../src/wire/writer.ts';

const seeded = { seed: 7, numRuns: 200 };

function written(write) {
  const parts = [];
  const socket = new Writable({
    write(chunk, _, done) {
      parts.push(chunk);
      done();
    },
  });
  const out = new Writer();
  write(out, () => out.flush(socket));
  out.flush(socket);
  return Buffer.concat(parts);
}

function firstMessage(write) {
  const framer = new Framer(1 << 20);
  framer.push(written(write));
  return framer.next();
}

/** Feeds the bytes in chunks whose sizes cycle, and yields each message as it becomes whole. */
function* messagesIn(framer, bytes, sizes) {
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    framer.push(bytes.subarray(at, (at += sizes[turn % sizes.length])));
    for (let message; (message = framer.next());) yield message;
  }
}

const body = fc.oneof(
  { weight: 9, arbitrary: fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes)) },
  { weight: 1, arbitrary: fc.nat(70_000).map((size) => Buffer.alloc(size, String(size))) },
);
const messages = fc.array(
  fc.record({ type: fc.constantFrom(fromServer.dataRow, fromServer.noticeResponse), body }),
  { maxLength: 20, size: 'max' },
);
const chunkSizes = fc.array(
  fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 9000 })),
  {
    minLength: 1,
  },
);
const frame = (sent) =>
  written((out) => sent.forEach(({ type, body }) => out.begin(type).bytes(body).end()));

describe('framing', () => {
  test('any chunking gives the same messages', () => {
    const property = fc.property(messages, chunkSizes, (sent, sizes) => {
      const received = [...messagesIn(new Framer(1 << 20), frame(sent), sizes)];
      expect(received.map(({ type }) => type)).toEqual(sent.map(({ type }) => type));
      expect(received.every((message, index) => message.rest().equals(sent[index].body))).toBe(
        true,
      );
    });
    fc.assert(property, seeded);
  });

  test('batches hold every row once, and split at row boundaries', () => {
    const property = fc.property(messages, chunkSizes, fc.nat(), (sent, sizes, cut) => {
      const framer = new Framer(1 << 20);
      const rows = sent.filter(({ type }) => type === fromServer.dataRow);
      let seen = 0;
      for (const message of messagesIn(framer, frame(sent), sizes)) {
        if (message.type !== fromServer.dataRow) continue;
        const batch = framer.batch(message);
        for (const { bytes, count } of splitBatch(batch, cut % (batch.count + 1))) {
          expect(bytes.equals(frame(rows.slice(seen, (seen += count))))).toBe(true);
        }
      }
      expect(seen).toBe(rows.length);
    });
    fc.assert(property, seeded);
  });

  test('the rows of one chunk are one batch, in the memory of the chunk', () => {
    const chunk = frame(Array(500).fill({ type: fromServer.dataRow, body: Buffer.alloc(20) }));
    const framer = new Framer(100);
    framer.push(chunk);
    const batch = framer.batch(framer.next());
    expect(batch.count).toBe(500);
    expect(batch.bytes.buffer).toBe(chunk.buffer);
  });

  test('a message over the limit is refused from its header', () => {
    const framer = new Framer(1000);
    framer.push(Buffer.from([0x51, 0, 0, 0x03, 0xe9]));
    expect(() => framer.next()).toThrow('1001 bytes is over the limit of 1000');
  });

  test('junk is read or refused with a SQL error', () => {
    const junk = fc.array(fc.oneof(fc.constant(0), fc.nat(12), fc.nat(255)), { size: 'large' });
    const readers = [
      (message) => readDiagnostic(message, 'select'),
      (message) => message.list(readColumn),
      (message) => message.list(() => message.value()),
      (message) => message.string(),
      readCompletion,
    ];
    const property = fc.property(junk, chunkSizes, (numbers, sizes) => {
      const bytes = Buffer.from(numbers);
      const attempts = [
        () => [...messagesIn(new Framer(10_000), bytes, sizes)],
        ...readers.map((read) => () => read(new Message(0, bytes, 0, bytes.length >> 1))),
      ];
      for (const attempt of attempts) {
        try {
          attempt();
        } catch (error) {
          expect(error).toBeInstanceOf(SqlError);
        }
      }
    });
    fc.assert(property, seeded);
  });
});

describe('writing', () => {
  test('framed bytes and flushes keep their place among other messages', () => {
    const steps = fc.array(fc.record({ body, framed: fc.boolean(), flush: fc.boolean() }));
    const property = fc.property(steps, (sent) => {
      const each = sent.map(({ body }) => frame([{ type: 1, body }]));
      const bytes = written((out, flush) =>
        sent.forEach((step, index) => {
          if (step.framed) out.framed(each[index]);
          else out.begin(1).bytes(step.body).end();
          if (step.flush) flush();
        }),
      );
      expect(bytes.equals(Buffer.concat(each))).toBe(true);
    });
    fc.assert(property, seeded);
  });

  test('text with a NUL leaves no trace', () => {
    const bytes = written((out) => {
      expect(() => out.begin(1).string('a\0b')).toThrow('0x00');
      out.signal(2);
    });
    expect([...bytes]).toEqual([2, 0, 0, 0, 4]);
  });
});

describe('bodies', () => {
  const holding = (...bytes) => new Message(0, Buffer.from(bytes), 0, bytes.length);

  test('invalid UTF-8 is refused, and a real U+FFFD is not', () => {
    expect(() => holding(0xff, 0).string()).toThrow('invalid byte sequence');
    expect(holding(0xef, 0xbf, 0xbd, 0).string()).toBe('\uFFFD');
  });

  test('a string does not run into the next message', () => {
    expect(() => new Message(0, Buffer.from('ab\0'), 0, 2).string()).toThrow(ProtocolViolation);
  });

  test.each([
    ['INSERT 0 5', 'INSERT', 5],
    ['SELECT 0', 'SELECT', 0],
    ['CREATE TABLE', 'CREATE TABLE', undefined],
    ['BEGIN', 'BEGIN', undefined],
  ])('the tag %s', (tag, command, rows) => {
    const completion = readCompletion(holding(...Buffer.from(`${tag}\0`)));
    expect(completion).toEqual({ kind: 'done', command, rows });
    expect(firstMessage((out) => writeCompletion(out, completion)).string()).toBe(tag);
  });

  test('a diagnostic survives the round trip', () => {
    const text = fc.string({ unit: 'grapheme' });
    const property = fc.property(text, text, text, (before, after, detail) => {
      const notice = {
        code: '01000',
        message: after,
        severity: 'WARNING',
        detail,
        constraint: 'c',
        offset: before.length,
        extra: { S: 'WARNUNG', R: 'routine' },
      };
      const source = { text: before + after, offset: 0 };
      const message = firstMessage((out) => writeNotice(out, notice, source));
      expect(readDiagnostic(message, source.text)).toEqual(notice);
    });
    fc.assert(property, seeded);
  });

  test('a position counts code points from the start of the whole text', () => {
    const error = { code: '42703', message: 'm', severity: 'FATAL', offset: 1 };
    const bytes = written((out) => writeError(out, 'ERROR', error, { text: '😀; x', offset: 3 }));
    expect(bytes.toString('utf8', 5)).toBe('SERROR\0VERROR\0C42703\0Mm\0P4\0\0');
  });
});

test('SCRAM gives the proofs of the example in RFC 7677', async () => {
  const nonce = 'rOprNGfwEbeRWgbNEkqO%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0';
  const salt = 'W22ZaJ0SNY7soEsUEjb6gQ==';
  const keys = await scramKeys('pencil', Buffer.from(salt, 'base64'), 4096);
  const transcript = [
    'n=user,r=rOprNGfwEbeRWgbNEkqO',
    `r=${nonce},s=${salt},i=4096`,
    `c=biws,r=${nonce}`,
  ];
  expect(scramProofs(keys, transcript)).toEqual({
    client: 'dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ=',
    server: '6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=',
  });
});
