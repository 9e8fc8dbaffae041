import type { Diagnostic } from '@shardloom/spi';

/** Where the servers, and a refused fragment, quote a value. */
const quotations = [
  /(?<=(?:entry|value:?|record) )'.*'(?= for (?:key|column|function) |,? would )/s,
  /(?<=value:? )'(?!\*\*\*').*/s,
  /(?<=: )".*/s,
  /(?<=^value )".*"/s,
  /(?<=fragment: ).*/s,
];

/** Errors and warnings quote the rows that they are about, masked columns and all. */
export function censor(diagnostic: Diagnostic): Diagnostic {
  const { code, message, detail, extra } = diagnostic;
  if (/^(42|40|57|08|25|0A)/.test(code) && extra?.errno === undefined) return diagnostic;
  return {
    ...diagnostic,
    message: quotations.reduce((text, quotation) => text.replace(quotation, "'***'"), message),
    detail: detail && 'The details are withheld, since the table has masked columns.',
  };
}
