import type { Statement } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { BoundStatement, Catalog, Hole, Plan, ResultStep, RouteStep } from '@shardloom/spi';
import type { Fill, Rendered, Token, Values } from '@shardloom/spi';
import type { Restate, StatementContext, StatementText, Template, Variant } from '@shardloom/spi';
import { Refusal, required } from '@shardloom/spi';
import type { Database } from '../database.ts';
import { effectsOf, onlyReads, type Effects } from './effects.ts';
import { isCacheable, passes, watchLiterals, type Guards } from './guards.ts';
import { keepResultNames } from './result-names.ts';

/** A query or write, planned once for all statements with its fingerprint. */
export interface DataPlan {
  readonly statement: BoundStatement;
  readonly catalog: Catalog;
  readonly guards: Guards;
  /** By itself, or by a routine that it calls. */
  readonly usesTables: boolean;
  readonly reads: boolean;
  readonly fill: Fill | undefined;
  /** The statement with other changes than its plan's, and still in logical names. */
  respell(tokens: readonly Token[], values: Values): Rendered;
  /** It is an EXPLAIN that does not run its statement. */
  readonly explains: boolean;
  /** The client has asked that it be sent as typed. */
  readonly verbatim: boolean;
  readonly route: RouteStep;
  readonly effects: Effects | undefined;
  readonly results: readonly ResultStep[];
  readonly restate: Restate | undefined;
  /** A source that has every table, or its shell, under its logical name. */
  readonly describeOn: string;
  variant(variant: Variant, text: StatementText): Built;
}

export interface Built {
  readonly plan: Plan;
  readonly template: Template;
  readonly guards: Guards;
}

interface Analysis {
  readonly text: StatementText;
  readonly statement: BoundStatement;
  readonly guards: Guards;
}

export function planData(
  database: Pick<Database, 'stages' | 'decorators' | 'dialect'>,
  context: StatementContext,
  ast: Statement,
  text: StatementText,
): DataPlan {
  const { stages, decorators, dialect } = database;
  const { catalog, parser } = context;

  function analyse(tree: Statement, source: StatementText): Analysis {
    const guards = isCacheable(source) ? watchLiterals(tree, source) : new Map<number, string>();
    return {
      text: source,
      guards,
      statement: stages.bind(tree, source, context),
    };
  }

  function build({ text: source, statement, guards }: Analysis, variant: Variant): Built {
    const plan = stages.plan(statement, variant, context);
    const decorated = decorators.flatMap(
      (decorator) => decorator.rewrite?.(statement, catalog) ?? [],
    );
    const changes = [...dialect.facade.rewrite(statement.ast, context), ...decorated];
    const template = stages.rewrite(
      source.sql,
      holesOf(statement.ast, source),
      [...changes, ...keepResultNames(statement.ast, changes, dialect), ...plan.tokens],
      dialect.syntax,
    );
    return { plan, template, guards };
  }

  const first = analyse(ast, text);
  const { statement } = first;
  const fill = stages.fill(statement, context);
  let holes: Hole[] | undefined;
  const variants: (Built | undefined)[] = [];
  return {
    statement,
    catalog,
    guards: first.guards,
    usesTables:
      statement.tables.length > 0 ||
      statement.calls.some(({ name }) => catalog.routine(name.name.name)?.code !== undefined),
    fill,
    respell(tokens, values) {
      holes ??= holesOf(ast, text);
      const all = [...tokens, ...keepResultNames(ast, tokens, dialect)];
      const template = stages.rewrite(text.sql, holes, all, dialect.syntax);
      return template({ dataSource: catalog.home, nodes: [] }, 0, values);
    },
    explains:
      ast.kind === 'explain' &&
      !/\banaly[sz]e\b/i.test(text.sql.slice(ast.start, ast.statement.start)),
    verbatim: statement.hint('SKIP_SQL_REWRITE')?.toLowerCase() === 'true',
    route: deferringRefusal(() => stages.route(decorators, statement, catalog)),
    reads: onlyReads(statement, catalog),
    effects: effectsOf(statement, context),
    results: decorators.flatMap((decorator) => decorator.result?.(statement, catalog) ?? []),
    restate: dialect.facade.result?.(ast, context),
    describeOn: sourceWithAll(statement, catalog.home),
    variant(variant, current) {
      const index = (variant.units === 'many' ? 2 : 0) + (variant.fixClock ? 1 : 0);
      const known = variants[index];
      if (known && passes(known.guards, current)) return known;
      // Planning may read literals, so it has to see this statement's own.
      const analysis =
        current.sql === text.sql
          ? first
          : analyse(required(parser.parse(current.sql).statements[0], 'a statement'), current);
      return (variants[index] = build(analysis, variant));
    },
  };
}

/** A statement that will be refused can still be described, and any mistake in it reported. */
function deferringRefusal(compile: () => RouteStep): RouteStep {
  try {
    return compile();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return () => {
      throw error;
    };
  }
}

export function holesOf(ast: Statement, text: StatementText): Hole[] {
  const holes: Hole[] = findAll(ast, 'parameter');
  // A plan that is not cached serves only its own text, whose literals can stay where they are.
  const slots = isCacheable(text) ? text.fingerprint.slots : [];
  for (let index = 0; index * 2 < slots.length; index++) {
    holes.push({
      kind: 'slot',
      index,
      start: slots[index * 2] ?? 0,
      stop: slots[index * 2 + 1] ?? 0,
    });
  }
  return holes;
}

function sourceWithAll({ tables }: BoundStatement, home: string): string {
  const needed = new Set(
    tables.flatMap(({ table: { placement } }) => {
      if (placement.kind === 'replicated') return [];
      return placement.kind === 'whole' ? placement.dataSource : home;
    }),
  );
  return needed.size > 1 ? home : ([...needed][0] ?? home);
}
