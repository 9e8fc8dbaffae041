import type { AdminAction, AdminRow, AdminStatement, DataMap } from '../admin.ts';
import { mapIn } from '../admin.ts';
import { sameName, textIn } from './data.ts';
import type { RuleShape, RuleView } from './editing.ts';

export function showRule(
  { tag }: RuleShape,
  columns: readonly string[],
  rows: (view: RuleView) => readonly AdminRow[],
): AdminAction {
  return {
    kind: 'show',
    columns,
    rows: (document, facts) => rows({ rule: mapIn(document.rules, tag), document, facts }),
  };
}

/** `start RULES`, and `start RULE name` for the rows that have that name in the column at `at`. */
export function showEachOrAll(
  start: string,
  shape: RuleShape,
  columns: readonly string[],
  rows: (view: RuleView) => readonly AdminRow[],
  at = 0,
): AdminStatement[] {
  const showOne = (name: string): AdminAction =>
    showRule(shape, columns, (view) => rows(view).filter((row) => sameName(String(row[at]), name)));
  return [
    { keywords: `${start} RULES`, read: () => showRule(shape, columns, rows) },
    { keywords: `${start} RULE`, read: (words) => showOne(words.text()) },
  ];
}

export function countStatement(
  word: string,
  shape: RuleShape,
  counts: (view: RuleView) => Readonly<Record<string, number>>,
): AdminStatement {
  const rows = (view: RuleView): AdminRow[] =>
    Object.entries(counts(view)).map(([name, count]) => [name, view.document.name, count]);
  const action = showRule(shape, ['rule_name', 'database', 'count'], rows);
  return { keywords: `COUNT ${word} RULE`, read: () => action };
}

/** An algorithm's type, and its props as JSON. */
export function algorithmCells(algorithm: DataMap): [type: string, props: string] {
  const props = mapIn(algorithm, 'props');
  const json = Object.keys(props).length > 0 ? JSON.stringify(props) : '';
  return [textIn(algorithm, 'type') ?? '', json];
}
