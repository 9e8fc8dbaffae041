import { readFile } from 'node:fs/promises';

/** The fenced blocks of a page that name a language. */
export async function blocksOf(file) {
  const fences = (await readFile(file, 'utf8')).matchAll(/^```(\w*)\n([^]*?)^```$/gm);
  return [...fences]
    .map(([, language, text]) => ({ language, text }))
    .filter(({ language }) => language);
}
