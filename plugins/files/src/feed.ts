import type { Duplex } from 'node:stream';

/**
 * Hands a parser one piece of text at a time, and gives all that each completes. So a reader gets
 * batches, and a followed file's rows come as soon as they are written.
 */
export async function* feed<Item>(
  parser: Duplex,
  texts: AsyncIterable<string>,
): AsyncGenerator<Item[]> {
  const items: Item[] = [];
  parser.on('data', (item: Item) => items.push(item));
  const outcome = new Promise<Error | undefined>((resolve) =>
    parser.on('error', resolve).on('end', resolve),
  );
  const written = (text: string): Promise<Error | null | undefined> =>
    new Promise((resolve) => parser.write(text, (error) => setImmediate(resolve, error)));
  try {
    for await (const text of texts) {
      const error = text === '' ? undefined : await written(text);
      if (items.length > 0) yield items.splice(0);
      if (error) throw error;
    }
    parser.end();
    const error = await outcome;
    if (items.length > 0) yield items.splice(0);
    if (error) throw error;
  } finally {
    parser.destroy();
  }
}
