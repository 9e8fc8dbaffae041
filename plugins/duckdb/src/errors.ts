import { messageOf, SqlError, unreadable } from '@shardloom/spi';

const codes: readonly (readonly [RegExp, string])[] = [
  [
    /^(IO Error|Invalid Input Error: (CSV Error|.*CSV (file|reader)))|^Conversion Error: (CSV|.*irregular file)/is,
    unreadable,
  ],
  [/^Parser Error/, '42601'],
  [/^Binder Error: (Referenced column|.* does not have a column)/, '42703'],
  [/^(Binder|Catalog|Not implemented) Error/, '42883'],
  [/^Permission Error/, '42501'],
  [/^Out of Memory/, '53200'],
  [/^Out of Range/, '22003'],
  [/Division by zero/, '22012'],
];

/** DuckDB's own message, without its quotation of a query that the client has not written. */
export function sqlErrorOf(error: unknown): SqlError {
  if (error instanceof SqlError) return error;
  const text = messageOf(error).replace(/^Failed to \w+ statements?: /, '');
  const [message = '', ...more] = text.replace(/\s+LINE \d+:[^]*/, '').split('\n');
  const code = codes.find(([pattern]) => pattern.test(text))?.[1] ?? '22000';
  const hint = code.startsWith('42') ? more.join(' ').trim().slice(0, 300) : '';
  return new SqlError({
    code,
    message: message.replace(/^[\w ]+ Error: /, ''),
    ...(hint && { hint }),
  });
}
