import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import type { Reading } from '@shardloom/spi';
import { messageOf, Refusal, SqlError } from '@shardloom/spi';
import type { Options } from './options.ts';

export interface File {
  /** As messages call it. */
  readonly name: string;
  readonly path: string;
  readonly size: number;
  readonly zipped: boolean;
  readonly options: Options;
}

/** No line or value may be longer. */
export const maxRecordSize = 16 * 2 ** 20;
const chunkSize = 2 ** 16;
const pollMs = 100;

export function badFile(file: File, place: string, problem: string, code = '22P04'): SqlError {
  return new SqlError({ code, message: `${file.name}${place && `, ${place}`}: ${problem}` });
}

export const unwatched: Reading = { signal: new AbortController().signal };

/** A file's text, a piece at a time. With `follows` it waits for more where the file ends. */
export async function* textOf(
  file: File,
  reading: Reading,
  follows = false,
): AsyncGenerator<string> {
  const { encoding } = file.options;
  const decoder = new TextDecoder(encoding, { fatal: true });
  const notText = (): SqlError =>
    badFile(
      file,
      '',
      `it is not ${encoding} text. Name its encoding with the option encoding, such as windows-1252 or utf-16le`,
      '22021',
    );
  function decode(bytes?: Buffer): string {
    let text;
    try {
      text = decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw notText();
    }
    if (text.includes('\0')) throw notText();
    return text;
  }
  try {
    for await (const bytes of follows ? following(file, reading) : bytesOf(file, reading))
      yield decode(bytes);
    yield decode();
  } catch (error) {
    reading.signal.throwIfAborted();
    if (error instanceof SqlError) throw error;
    throw badFile(
      file,
      '',
      `it cannot be read: ${messageOf(error).replace(file.path, file.name)}`,
      '58P01',
    );
  }
}

function bytesOf(
  { path, size, zipped }: File,
  { signal, onProgress }: Reading,
): AsyncIterable<Buffer> {
  const stream = createReadStream(path, { signal, highWaterMark: chunkSize });
  const bytes = zipped ? pipeline(stream, createGunzip(), () => undefined) : stream;
  return (async function* reporting(): AsyncGenerator<Buffer> {
    for await (const chunk of bytes) {
      onProgress?.(stream.bytesRead / Math.max(size, 1));
      yield chunk as Buffer;
    }
  })();
}

async function* following(file: File, { signal }: Reading): AsyncGenerator<Buffer> {
  if (file.zipped)
    throw new Refusal(`SELECT STREAM of ${file.name}, which is compressed`, 'Leave STREAM out.');
  const handle = await open(file.path);
  try {
    for (let position = 0; !signal.aborted;) {
      const { bytesRead, buffer } = await handle.read(
        Buffer.alloc(chunkSize),
        0,
        chunkSize,
        position,
      );
      position += bytesRead;
      if (bytesRead > 0) yield buffer.subarray(0, bytesRead);
      else if ((await handle.stat()).size < position)
        throw badFile(file, '', 'it has been cut short while it was followed');
      else if ((await stat(file.path)).ino !== (await handle.stat()).ino)
        throw badFile(file, '', 'it has been replaced while it was followed');
      else await sleep(pollMs, undefined, { signal });
    }
    signal.throwIfAborted();
  } finally {
    await handle.close();
  }
}
