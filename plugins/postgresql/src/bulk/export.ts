import type { BulkDialect } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { rows } from '../rows/data-row.ts';
import { fieldSpans, withFields, written } from './editing.ts';
import { fieldSyntax } from './fields.ts';
import { readOptions } from './options.ts';

/** A CopyData message is a tag and a length, and then one line. */
const headerSize = 5;

export const exportEditor: NonNullable<BulkDialect['exportEditor']> = (statement, names, edits) => {
  const forced = statement.options.find(({ name }) => name === 'force_quote');
  const others = statement.options.filter((option) => option !== forced);
  const options = readOptions({ ...statement, options: others });
  if (!options)
    throw new Refusal('COPY TO of a protected column in binary format', 'Use text or CSV.');
  const syntax = fieldSyntax(options);
  const quoted = names.map(
    (name) => forced?.values.some((each) => each === name || each === '*') === true,
  );
  let { header } = options;

  const editLine = (message: Buffer): Buffer => {
    const line = message.subarray(headerSize);
    const spans = fieldSpans(line, syntax);
    if (spans.length !== names.length)
      throw new Refusal(
        'COPY TO of a protected table with other columns than it last saw',
        'List them.',
      );
    const edited = withFields(line, spans, (position, raw) => {
      const edit = edits.get(position);
      const value = edit && syntax.decode(raw);
      return value ? written(edit(value.toString()), options, quoted[position]) : undefined;
    });
    const framed = Buffer.concat([message.subarray(0, headerSize), edited]);
    framed.writeInt32BE(framed.length - 1, 1);
    return framed;
  };

  return (batch) => {
    const lines = rows(batch).map((message, at) =>
      header && at === 0 ? message : editLine(message),
    );
    header = false;
    return { ...batch, bytes: Buffer.concat(lines) };
  };
};
