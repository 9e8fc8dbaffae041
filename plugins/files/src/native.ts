export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;
export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** DuckDB takes a path for a pattern. */
export const quotePath = (path: string): string => quoteText(path.replace(/[*?[]/g, '[$&]'));
