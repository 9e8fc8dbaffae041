import { pipeline } from 'node:stream/promises';
import type { Reading } from '@shardloom/spi';
import { messageOf, SqlError } from '@shardloom/spi';
import { feed } from '../feed.ts';
import { badFile, maxRecordSize, textOf, type File } from '../file.ts';

/** Numbers keep their digits, and what is nested stays JSON text. */
export interface JsonValue {
  readonly kind: 'string' | 'number' | 'boolean' | 'nested';
  readonly text: string;
}

export interface JsonObject {
  /** From 1. */
  readonly number: number;
  readonly members: [key: string, value: JsonValue | null][];
}

interface Token {
  readonly name: string;
  readonly value?: string | boolean | null;
}

const maxDepth = 1000;
const brackets: Readonly<Record<string, string>> = {
  startObject: '{',
  endObject: '}',
  startArray: '[',
  endArray: ']',
};

/** The objects of an array, or those that follow one another. Any other value is an object with a `value`. */
export async function* objectsOf(
  file: File,
  reading: Reading,
  follows: boolean,
): AsyncGenerator<JsonObject[]> {
  const { parser } = await import('stream-json/jsonc/parser.js');
  const tokens = parser.asStream({
    jsonStreaming: true,
    streamValues: false,
    streamWhitespace: false,
    streamComments: false,
    packComments: false,
    maxDepth,
    maxPackedLength: maxRecordSize,
  });
  const builder = new Builder();
  try {
    for await (const batch of feed<Token>(tokens, textOf(file, reading, follows))) {
      for (const token of batch) builder.take(token);
      yield builder.done.splice(0);
    }
  } catch (error) {
    reading.signal.throwIfAborted();
    if (error instanceof SqlError) throw error;
    throw badFile(
      file,
      await placeOfFault(file, reading),
      `it is not valid JSON (${messageOf(error)})`,
    );
  }
}

/** The parser does not count lines, but the verifier does. */
async function placeOfFault(file: File, reading: Reading): Promise<string> {
  const { verifier } = await import('stream-json/jsonc/verifier.js');
  const verifying = pipeline(
    textOf(file, reading),
    verifier.asStream({ jsonStreaming: true, maxDepth }).resume(),
  );
  const fault: unknown = await verifying.catch((error: unknown) => error);
  return fault instanceof Error && 'line' in fault ? `line ${String(fault.line)}` : '';
}

class Builder {
  readonly done: JsonObject[] = [];
  private count = 0;
  private inList = false;
  private members: JsonObject['members'] | undefined;
  private key = 'value';
  /** The text so far of a value with brackets that are still open. */
  private nested = '';
  private depth = 0;
  private follows = false;

  take(token: Token): void {
    const { name, value } = token;
    const isOuter = this.depth === 0 && !this.members;
    if (isOuter && name === (this.inList ? 'endArray' : 'startArray')) this.inList = !this.inList;
    else if (isOuter && name === 'startObject') this.members = [];
    else if (this.depth > 0 || name.startsWith('start')) this.nest(token);
    else if (name === 'endObject') this.finish(this.members ?? []);
    else if (name === 'keyValue') this.key = String(value);
    else if (value === null) this.add(null);
    else
      this.add({
        kind: name === 'numberValue' ? 'number' : name === 'stringValue' ? 'string' : 'boolean',
        text: String(value),
      });
  }

  private nest({ name, value }: Token): void {
    const [opens, closes] = [name.startsWith('start'), name.startsWith('end')];
    const text = brackets[name] ?? (name === 'numberValue' ? String(value) : JSON.stringify(value));
    this.nested += `${this.follows && !closes ? ',' : ''}${text}${name === 'keyValue' ? ':' : ''}`;
    this.follows = !opens && name !== 'keyValue';
    this.depth += Number(opens) - Number(closes);
    if (this.depth > 0) return;
    this.add({ kind: 'nested', text: this.nested });
    [this.nested, this.follows] = ['', false];
  }

  private add(value: JsonValue | null): void {
    if (this.members) this.members.push([this.key, value]);
    else this.finish([['value', value]]);
  }

  private finish(members: JsonObject['members']): void {
    this.done.push({ number: ++this.count, members });
    this.members = undefined;
  }
}
