import type { Node, Query, Statement } from '@shardloom/ast';
import { walk } from '@shardloom/ast';
import type { BoundStatement, CellEdit, Diagnostic, Rendered } from '@shardloom/spi';
import type { StatementContext, StatementText, Translation, Values } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { holesOf } from '../compile/data-plan.ts';
import { isCacheable, watchLiterals, type Guards } from '../compile/guards.ts';
import { keepResultNames } from '../compile/result-names.ts';
import type { Database } from '../database.ts';
import { requireHarmless, requireNoReach } from './confidential.ts';
import { namesByText, type ResultNames } from './names.ts';
import { shownCatalog } from './shown.ts';

/** All the translations of one statement's shape, as one. */
export interface Translated {
  readonly guards: Guards;
  /** Unset for a command. */
  readonly statement: BoundStatement | undefined;
  /** Unset if the text stays as it is. */
  readonly render: ((values: Values) => Rendered) | undefined;
  readonly varies: boolean;
  readonly preparations: readonly NonNullable<Translation['prepare']>[];
  readonly cells: ReadonlyMap<number, CellEdit>;
  readonly names: ResultNames;
  readonly fields: NonNullable<Translation['fields']>;
  readonly restate: (diagnostic: Diagnostic) => Diagnostic;
}

export function bindShown(
  { stages, dialect }: Database,
  stored: StatementContext,
  ast: Statement,
  text: StatementText,
): StatementContext & { readonly statement: BoundStatement } {
  const context = { ...stored, catalog: shownCatalog(stored.catalog, dialect) };
  return { ...context, statement: stages.bind(ast, text, context) };
}

/** Gives nothing for a query or write that concerns no rule. */
export function translateRows(
  database: Database,
  context: StatementContext,
  ast: Statement,
  text: StatementText,
): Translated | undefined {
  const guards = isCacheable(text) ? watchLiterals(ast, text) : new Map<number, string>();
  const planning = bindShown(database, context, ast, text);
  const { statement } = planning;
  requireNoReach(statement, context.catalog, database.confidential);
  const parts = database.decorators.flatMap((decorator) => decorator.translate?.(planning) ?? []);
  return combined(database, parts, ast, text, { guards, statement });
}

export function translateCommand(
  database: Database,
  stored: StatementContext,
  ast: Statement,
  text: StatementText,
): Translated | undefined {
  requireHarmless(ast, text.sql, stored, database.confidential);
  const inner = queriesIn(ast).flatMap(
    (query) => translateRows(database, stored, query, text) ?? [],
  );
  if (inner.some(({ render, cells }) => render !== undefined || cells.size > 0)) {
    throw new Refusal(
      'a view, table or other command that is made from a query of a protected column',
      'Leave the column out, or run the query by itself.',
    );
  }
  const context = { ...stored, catalog: shownCatalog(stored.catalog, database.dialect) };
  const parts = database.decorators.flatMap(
    (decorator) => decorator.translateCommand?.(ast, text.sql, context) ?? [],
  );
  const restating = inner.map(({ restate }) => ({ restate }));
  const own = { guards: new Map(), statement: undefined };
  return combined(database, [...restating, ...parts], ast, text, own);
}

function queriesIn(root: Node): Query[] {
  const found: Query[] = [];
  walk(root, (node) => {
    if (node.kind !== 'query') return true;
    found.push(node);
    return false;
  });
  return found;
}

function combined(
  database: Database,
  parts: readonly Translation[],
  ast: Statement,
  text: StatementText,
  own: Pick<Translated, 'guards' | 'statement'>,
): Translated | undefined {
  if (parts.length === 0) return undefined;
  const { stages, dialect, home } = database;
  const tokens = parts.flatMap((part) => part.tokens ?? []);
  const { statement } = own;
  const varies = parts.some((part) => part.varies);
  const all = varies ? tokens : [...tokens, ...keepResultNames(ast, tokens, dialect)];
  const template = stages.rewrite(
    text.sql,
    statement ? holesOf(ast, text) : [],
    all,
    dialect.syntax,
  );
  const unit = { dataSource: home, nodes: [] };

  const cells = new Map<number, CellEdit>();
  for (const [position, next] of parts.flatMap((part) => [...(part.cells ?? [])])) {
    const first = cells.get(position);
    cells.set(position, first ? { ...next, edit: (cell) => next.edit(first.edit(cell)) } : next);
  }
  return {
    ...own,
    render: tokens.length > 0 ? (values) => template(unit, 0, values) : undefined,
    varies,
    names: varies && statement ? namesByText(database, statement, text, tokens) : new Map(),
    preparations: parts.flatMap(({ prepare }) => prepare ?? []),
    cells,
    fields: new Map(parts.flatMap((part) => [...(part.fields ?? [])])),
    restate: (diagnostic) =>
      parts.reduce((said, { restate }) => restate?.(said) ?? said, diagnostic),
  };
}
