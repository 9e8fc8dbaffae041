/** The dialect's choices, which are also how the grammar recurses without import cycles. */
import type * as ast from '@shardloom/ast';
import type { Step } from '../engine/rule.ts';

export const statement: Step<ast.Statement> = (p) => p.dialect.rules.statement(p);
export const queryOrWrite: Step<ast.Query | ast.Write> = (p) => p.dialect.rules.queryOrWrite(p);
export const query: Step<ast.Query> = (p) => p.dialect.rules.query(p);
export const expression: Step<ast.Expression> = (p) => p.dialect.rules.expression(p);
export const primary: Step<ast.Expression> = (p) => p.dialect.rules.primary(p);
export const typeName: Step<ast.TypeName> = (p) => p.dialect.rules.typeName(p);
export const tablePrimary: Step<ast.FromItem> = (p) => p.dialect.rules.tablePrimary(p);

export const expressions: Step<ast.Expression[]> = (p) => p.list(p.dialect.rules.expression);
export const expressionsInParens: Step<ast.Expression[]> = (p) => p.parens(expressions);
export const where: Step<ast.Expression | undefined> = (p) => p.after('where', expression);
