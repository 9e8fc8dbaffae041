import type { Supply, TableColumn } from '@shardloom/spi';
import { quoteName, quoteText } from './syntax.ts';

/** Without the type's modifier, which a cast would apply in silence where an assignment objects. */
function typed(expression: string, { type: { name } }: TableColumn): string {
  const type = name.endsWith('.') ? name.slice(0, -1) : `pg_catalog.${quoteName(name)}`;
  return `CAST((${expression}) AS ${type})`;
}

const number = (digits: string): string => `CAST(${quoteText(digits)} AS pg_catalog.int8)`;
const sequenceNamed = (name: string): string => `pg_catalog.to_regclass(${quoteText(name)})`;

/** A value travels as its type's own text, and comes back as a string that the column converts. */
export const supply: Supply = {
  capture: (expression, column) => `CAST(${typed(expression, column)} AS pg_catalog.text)`,
  restore: quoteText,
  field: (captured) => captured,
  literal: (value) => (typeof value === 'bigint' ? String(value) : quoteText(value)),
  series: (count) => `FROM pg_catalog.generate_series(1, ${count})`,
  overriding: 'OVERRIDING SYSTEM VALUE',
  shortRows: true,

  recall(call, sequence, { values, last, onConnection }) {
    if (sequence === undefined)
      return last === undefined || onConnection.size > 0 ? call : number(last);
    if (values.size === 0) return call;
    const branches = [
      ...[...onConnection].map((name) => `WHEN ${sequenceNamed(name)} THEN ${call}`),
      ...[...values].map(([name, value]) => `WHEN ${sequenceNamed(name)} THEN ${number(value)}`),
    ];
    return `CASE CAST(${sequence} AS pg_catalog.regclass) ${branches.join(' ')} ELSE ${call} END`;
  },

  readDrawn(sequence) {
    if (sequence === undefined) return 'SELECT pg_catalog.lastval()';
    const id = `CAST(${quoteText(sequence)} AS pg_catalog.regclass)`;
    const name = `(pg_catalog.pg_identify_object('pg_catalog.pg_class'::regclass, ${id}, 0)).identity`;
    return `SELECT pg_catalog.currval(${id}), ${name}`;
  },
};
