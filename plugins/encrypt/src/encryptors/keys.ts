import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf, type Mistake, type Props } from '@shardloom/spi';

/** A key that is written in the prop `name`, or is in the file that the prop `fileName` names. */
export function readKey(
  props: Props,
  mistake: Mistake,
  folder: string,
  name: string,
  fileName: string,
): string {
  const [written, file] = [props[name], props[fileName]];
  if (written !== undefined && file !== undefined)
    throw mistake([fileName], `give either it or "${name}"`);
  const key = file === undefined ? written : inFile(resolve(folder, file));
  if (key === undefined) throw mistake([], `the prop "${name}" or "${fileName}" is required`);
  if (key === '') throw mistake([file === undefined ? name : fileName], 'the key is empty');
  return key;

  function inFile(path: string): string {
    let text: string;
    try {
      text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path)).trim();
    } catch (error) {
      throw mistake([fileName], `the key cannot be read as UTF-8 text: ${messageOf(error)}`);
    }
    if (/\p{Cc}/u.test(text)) throw mistake([fileName], 'expected a file with one line of UTF-8');
    return text;
  }
}
