import type {
  Dialect,
  ResultColumn,
  ResultEvent,
  ResultStream,
  RowBatch,
  Values,
} from '@shardloom/spi';
import { Refusal, required, SqlError } from '@shardloom/spi';
import type { Translated } from './compile.ts';

type Columns = readonly ResultColumn[];
type EditBatch = (batch: RowBatch) => RowBatch;

interface Editor {
  readonly columns: Columns;
  readonly edit: EditBatch;
}

/** A statement that runs again mostly gives the very same array on each source, which front ends count on. */
const editors = new WeakMap<Translated, WeakMap<Columns, Editor>>();

export function editResult(
  stream: ResultStream,
  translated: Translated,
  dialect: Dialect,
  values: Values,
): ResultStream {
  let edit: EditBatch | undefined;
  function edited(event: ResultEvent): ResultEvent {
    if (translated.cells.size === 0 && event.kind !== 'columns') return event;
    try {
      if (event.kind === 'rows') return required(edit, "a result's columns")(event);
      if (event.kind === 'export') edit = exportEditor(translated, dialect);
      if (event.kind !== 'columns') return event;
      const editor = editorOf(event.columns, translated, dialect);
      edit = editor.edit;
      return { kind: 'columns', columns: named(editor.columns, translated, dialect, values) };
    } catch (error) {
      stream.close();
      throw error;
    }
  }
  const fail = (error: unknown): never => {
    throw restated(error, translated);
  };
  return {
    read: () => stream.read().then(edited, fail),
    poll() {
      const event = stream.poll?.();
      return event && edited(event);
    },
    close: () => stream.close(),
  };
}

/** What a stage says may quote a fragment, and so has to be restated like what a server says. */
export function restated(error: unknown, { restate }: Translated): unknown {
  const isOwn = error instanceof SqlError && error.diagnostic.code === '54000';
  return isOwn ? new SqlError(restate(error.diagnostic)) : error;
}

export function named(
  columns: Columns,
  { names }: Translated,
  { text }: Dialect,
  values: Values,
): Columns {
  if (names.size === 0) return columns;
  return columns.map((column, position) => {
    const name = names.get(position)?.(values);
    return (name === undefined ? undefined : text.renamed?.(column, name)) ?? column;
  });
}

export function shownColumns(columns: Columns, { cells }: Translated, { text }: Dialect): Columns {
  if (cells.size === 0) return columns;
  return columns.map((column, position) => {
    const model = cells.get(position)?.column;
    return model ? text.shown(column, model) : column;
  });
}

function editorOf(stored: Columns, translated: Translated, dialect: Dialect): Editor {
  const known = editors.get(translated)?.get(stored);
  if (known) return known;
  requireExpected(stored, translated);
  const columns = shownColumns(stored, translated, dialect);
  const [from, to] = [dialect.rows(stored), dialect.rows(columns)];
  const edits = [...translated.cells].map(([position, { edit, column }]) => ({
    position,
    edit,
    name: column.name,
    before: required(stored[position], 'a column'),
    after: required(columns[position], 'a column'),
  }));

  function editRow(row: Buffer): Buffer {
    const cells = from.cells(row);
    for (const { position, edit, name, before, after } of edits) {
      const cell = cells[position];
      if (!cell) continue;
      const text = dialect.text.decode(cell, before);
      if (text === undefined)
        throw new Refusal(`a query of "${name}" in binary format`, 'Ask for rows as text.');
      cells[position] = dialect.text.encode(edit(text), after);
    }
    return to.row(cells);
  }
  const editor = { columns, edit: (batch: RowBatch) => to.batch(from.rows(batch).map(editRow)) };
  editors.set(
    translated,
    (editors.get(translated) ?? new WeakMap<Columns, Editor>()).set(stored, editor),
  );
  return editor;
}

/** Edits go by position, so a table that has changed behind the catalog's back must stop them. */
function requireExpected(columns: Columns, { statement, cells }: Translated): void {
  const outputs = statement?.root.outputs ?? [];
  const inPlace = (position: number): boolean => {
    const { expression, column, name = '' } = outputs[position] ?? {};
    const starred = !expression && column?.base !== undefined;
    return !starred || columns[position]?.name.toLowerCase() === name.toLowerCase();
  };
  if (cells.size === 0 || (columns.length === outputs.length && [...cells.keys()].every(inPlace)))
    return;
  throw new Refusal(
    'a query of a protected table whose columns are not those that it last saw',
    'Change tables through Shardloom, or restart it afterwards.',
  );
}

function exportEditor({ statement, cells }: Translated, { bulk }: Dialect): EditBatch {
  const { ast, root } = required(statement, 'an export');
  if (ast.kind !== 'copy' || !bulk.exportEditor) throw new Error('internal error: not an export');
  const names = (root.outputs ?? []).map(({ name }) => name);
  return bulk.exportEditor(ast, names, new Map([...cells].map(([at, { edit }]) => [at, edit])));
}
