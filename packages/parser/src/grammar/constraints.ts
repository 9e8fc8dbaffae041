import type * as ast from '@shardloom/ast';
import type { Parser } from '../engine/parser.ts';
import { rule, type Step } from '../engine/rule.ts';
import { restrictedExpression } from './expressions.ts';
import { tableName } from './from.ts';
import { expression, typeName } from './hooks.ts';
import { nullsDistinct } from './indexes.ts';
import { label, name, namesInParens, optionalNames, qualifiedName } from './names.ts';
import { skipParens } from './skip.ts';

type Body = Pick<ast.Constraint, 'type'> &
  Partial<Pick<ast.Constraint, 'columns' | 'expression' | 'references' | 'index'>>;

const referentialAction: Step<ast.ReferentialAction> = (p) => {
  const action = p.oneOf('no action', 'restrict', 'cascade', 'set null', 'set default');
  p.when(action === 'set null' || action === 'set default', optionalNames);
  return action;
};

const references = rule('references', (p): ast.References => {
  const table = tableName(p);
  const columns = optionalNames(p);
  p.after('match', () => p.oneOf('full', 'partial', 'simple'));
  const early = p.after('on update', referentialAction);
  const onDelete = p.after('on delete', referentialAction) ?? 'no action';
  const onUpdate = early ?? p.after('on update', referentialAction) ?? 'no action';
  return { table, columns, onDelete, onUpdate };
});

const indexParameters = rule('indexParameters', (p): void => {
  p.after('include', namesInParens);
  p.after('with', skipParens);
  p.after('using index tablespace', name);
});

const attributes = [
  ...['deferrable', 'not deferrable', 'initially deferred', 'initially immediate'],
  ...['not valid', 'no inherit'],
];

const attribute = rule(
  'attribute',
  (p): string => p.oneOf(...attributes),
  (p) => attributes.some((phrase) => p.at(phrase)),
);

function constraint(p: Parser, body: Step<Body>, columns: ast.Identifier[]): ast.Constraint {
  const { start } = p;
  const constraintName = p.after('constraint', name);
  const parts = body(p);
  p.repeat(attribute);
  return {
    kind: 'constraint',
    name: constraintName,
    columns,
    expression: undefined,
    references: undefined,
    index: undefined,
    ...parts,
    start,
    stop: p.stop,
  };
}

const check: Step<Body> = (p) => ({ type: 'check', expression: p.parens(expression) });

const generated: Step<Body> = (p) => {
  p.oneOf('always', 'by default');
  p.take('as');
  const identity = p.accept('identity');
  p.when(identity, () => p.maybe(skipParens));
  if (identity) return { type: 'identity' };
  const value = p.parens(expression);
  p.take('stored');
  return { type: 'generated', expression: value };
};

function columnKey(p: Parser, type: 'primaryKey' | 'unique'): Body {
  p.when(type === 'unique', nullsDistinct);
  indexParameters(p);
  return { type };
}

const columnConstraintBody = rule('columnConstraint', (p): Body =>
  p.cases<Body>({
    'not null': () => ({ type: 'notNull' }),
    null: () => ({ type: 'null' }),
    default: () => ({ type: 'default', expression: restrictedExpression(p) }),
    'primary key': () => columnKey(p, 'primaryKey'),
    unique: () => columnKey(p, 'unique'),
    references: () => ({ type: 'foreignKey', references: references(p) }),
    check,
    generated,
  }),
);

const columnOptionWords = new Set(
  'constraint not null default primary unique references check generated collate'.split(' '),
);

/** Constraints and COLLATE, in any order. */
export function columnOptions(
  p: Parser,
  column: ast.Identifier,
): Pick<ast.ColumnDefinition, 'collation' | 'constraints'> {
  const constraints: ast.Constraint[] = [];
  let collation: ast.QualifiedName | undefined;
  p.while(
    () => columnOptionWords.has(p.peek().image),
    () =>
      p.cases<unknown>({ collate: () => (collation = qualifiedName(p)) }, () =>
        constraints.push(constraint(p, columnConstraintBody, [column])),
      ),
  );
  return { collation, constraints };
}

export const columnDefinition = rule('columnDefinition', (p): ast.ColumnDefinition => {
  const column = name(p);
  const type = typeName(p);
  p.after('storage', label);
  p.after('compression', label);
  const options = columnOptions(p, column);
  const { start } = column;
  return { kind: 'columnDefinition', name: column, type, ...options, start, stop: p.stop };
});

function tableKey(p: Parser, type: 'primaryKey' | 'unique'): Body {
  const index = p.after('using index', name);
  if (index) return { type, index };
  p.when(type === 'unique', nullsDistinct);
  const columns = namesInParens(p);
  indexParameters(p);
  return { type, columns };
}

const tableConstraintBody: Step<Body> = (p) =>
  p.cases<Body>({
    'primary key': () => tableKey(p, 'primaryKey'),
    unique: () => tableKey(p, 'unique'),
    'foreign key': () => {
      const columns = namesInParens(p);
      p.take('references');
      return { type: 'foreignKey', columns, references: references(p) };
    },
    exclude: () => {
      p.after('using', name);
      skipParens(p);
      indexParameters(p);
      p.after('where', skipParens);
      return { type: 'exclude' };
    },
    check,
  });

export const tableConstraint = rule(
  'tableConstraint',
  (p): ast.Constraint => constraint(p, tableConstraintBody, []),
  // EXCLUDE is also a good name for a column.
  (p) => !p.at('exclude') || p.at('(', 2) || p.at('using', 2),
);
