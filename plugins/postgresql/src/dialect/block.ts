const token =
  /--[^\n]*|\/\*.*?(?:\*\/|$)|\be'((?:[^'\\]|\\.|'')*)'?|'((?:[^']|'')*)'?|(\$\w*\$)(.*?)(?:\3|$)|"[^"]*"?|[\p{L}\p{N}_]+|;/gisu;

/** A statement of PL/pgSQL follows each of these. */
const openers = new Set([';', 'begin', 'then', 'else', 'loop']);

/**
 * The words of each statement in PL/pgSQL code, in lower case and joined by spaces. That includes
 * the text that follows EXECUTE, as far as it is written out. The arms of a CASE come as statements too.
 */
export function statementsIn(code: string, nested = false): string[] {
  const statements: string[] = [];
  let words: string[] = [];
  for (const [text, escaped, quoted, , dollars] of `${code}\n;`.matchAll(token)) {
    const string = escaped ?? quoted ?? dollars;
    const word = text.toLowerCase();
    if (string !== undefined) {
      const executed = !nested && words.length < 3 && /^execute( format)?$/.test(words.join(' '));
      if (executed) statements.push(...statementsIn(string, true));
      words.push("'");
    } else if (openers.has(word)) {
      statements.push(words.join(' '));
      words = [];
    } else if (!/^(--|\/\*)/.test(text)) words.push(word);
  }
  return statements;
}
