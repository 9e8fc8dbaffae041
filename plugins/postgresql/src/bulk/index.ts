import type { BulkDialect } from '@shardloom/spi';
import { BinarySplitter } from './binary.ts';
import { exportEditor } from './export.ts';
import { formatOf, readOptions } from './options.ts';
import { TextSplitter } from './text.ts';

export const bulk: BulkDialect = {
  shape: (statement, columnCount) => ({
    format: formatOf(statement) === 'binary' ? 'binary' : 'text',
    columnCount,
  }),

  splitter(statement, columns, wanted) {
    const options = readOptions(statement);
    const { subject } = statement;
    const load = { table: subject.kind === 'table' ? subject.name.name.name : '', columns, wanted };
    return options ? new TextSplitter(load, options) : new BinarySplitter(load);
  },

  exportEditor,
};
