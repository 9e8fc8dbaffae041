import { distance } from 'fastest-levenshtein';

const maxListed = 20;

/** The end of a message about an unknown word: its nearest spelling, or else the choices, unless it has `said` them. */
export function suggest(word: string, known: Iterable<string>, said = ''): string {
  const choices = [...new Set(known)];
  const near = nearest(word, choices);
  if (near !== undefined) return `; did you mean "${near}"?`;
  if (choices.length === 0) return '; none is defined';
  if (said.endsWith(`there are ${choices.join(', ')}`)) return '';
  const more = choices.length > maxListed ? ', ...' : '';
  return `; expected one of ${choices.slice(0, maxListed).join(', ')}${more}`;
}

export function nearest(word: string, choices: readonly string[]): string | undefined {
  let best: string | undefined;
  let bound = Math.max(word.length > 3 ? 2 : 1, Math.floor(word.length / 3)) + 1;
  for (const choice of choices) {
    const edits = distance(word.toLowerCase(), choice.toLowerCase());
    if (edits < bound) [best, bound] = [choice, edits];
  }
  return best;
}
