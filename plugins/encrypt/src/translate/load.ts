import type { Translation } from '@shardloom/spi';
import { required } from '@shardloom/spi';
import { noValue, seal } from '../column.ts';
import type { Rewriting } from './rewriting.ts';
import { storedColumns } from './values.ts';

/** COPY FROM and LOAD DATA: each encrypted field gives way to those that are stored for it. */
export function rewriteLoad(rewriting: Rewriting): Translation['fields'] {
  const { statement, lineage, dialect } = rewriting;
  const { ast: copy, insert, target } = statement;
  if (copy.kind !== 'copy' || !target) return undefined;
  const some = target.columns.map(lineage.ofColumn).find((secret) => secret !== undefined);
  if (copy.subject.kind !== 'table' || !some) return undefined;
  const names = required(insert, 'the columns of a load').columns;
  const secrets = names.map((name) => lineage.written(name, copy));
  if (secrets.some(Boolean) && copy.endpoint === 'server')
    lineage.refuse("a load from a server's own file into", some, 'Send the data from the client.');
  const listed = copy.options.find(
    ({ name, values }) =>
      name.startsWith('force_') && values.some((value) => lineage.written(value, copy)),
  );
  if (listed) lineage.refuse(`${listed.name.toUpperCase()} for`, some, 'Leave it out.');
  if (
    copy.options.some(
      ({ name, values }) => name === 'header' && values[0]?.toLowerCase() === 'match',
    )
  )
    lineage.refuse('HEADER MATCH beside', some, 'Use HEADER.');

  const stored = secrets.map((secret) => secret && storedColumns(rewriting, secret).join(', '));
  copy.columns.forEach((column, at) => {
    const text = stored[at];
    if (text !== undefined) rewriting.replace(column, () => text);
  });
  if (copy.columns.length === 0) {
    const all = names.map((name, at) => stored[at] ?? dialect.syntax.identifier(name, true));
    if (copy.assignments?.length)
      lineage.refuse('a load with SET and no list of columns, beside', some, 'List them.');
    // Only a load from a named file has its list last.
    const last = copy.options.some(({ name }) => name === 'file');
    rewriting.insert((last ? copy : copy.subject).stop, () => ` (${all.join(', ')}) `);
  }
  return new Map(
    secrets.flatMap((secret, position) => {
      if (!secret) return [];
      const { parts, plain } = secret;
      const fields = (value: string | null): (string | null)[] => {
        if (value === null && secret.fillsBlank) throw noValue(secret, 'NULL');
        return [
          ...parts.map((part) => (value === null ? null : seal(secret, part, value))),
          ...(plain === undefined ? [] : [null]),
        ];
      };
      return [[position, fields]];
    }),
  );
}
