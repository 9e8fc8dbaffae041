export const NUL = 0;
export const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
export const DOUBLE_QUOTE = 34;
export const HASH = 35;
export const DOLLAR = 36;
export const AMPERSAND = 38;
export const QUOTE = 39;
export const STAR = 42;
export const PLUS = 43;
export const MINUS = 45;
export const DOT = 46;
export const SLASH = 47;
export const ZERO = 48;
export const SEMICOLON = 59;
export const AT = 64;
export const BACKSLASH = 92;
export const UNDERSCORE = 95;
export const BACKTICK = 96;

// `charCodeAt` gives NaN past the end of the text, which fails each of these tests.

export const isDigit = (code: number): boolean => code >= 48 && code <= 57;

export const isSpace = (code: number): boolean => code === 32 || (code >= 9 && code <= 13);

export const isNewline = (code: number): boolean => code === LINE_FEED || code === CARRIAGE_RETURN;

/** Everything beyond ASCII counts as a letter. */
export const isWordStart = (code: number): boolean =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === UNDERSCORE || code >= 128;

export const isWordPart = (code: number): boolean =>
  isWordStart(code) || isDigit(code) || code === DOLLAR;
