import type { Expression, QueryBody } from '@shardloom/ast';

/** A weak name, such as a cast's type, gives way to one from further out. */
interface Candidate {
  readonly name: string;
  readonly strong: boolean;
}

export function outputName(expression: Expression): string {
  return candidate(expression)?.name ?? '?column?';
}

function candidate(expression: Expression): Candidate | undefined {
  const strong = (name: string): Candidate => ({ name, strong: true });
  const orWeak = (inner: Expression | undefined, name: string): Candidate => {
    const found = inner && candidate(inner);
    return found?.strong ? found : { name, strong: false };
  };

  switch (expression.kind) {
    case 'column':
      return strong(expression.name.name);
    case 'star': {
      const table = expression.qualifiers.at(-1);
      return table && strong(table.name);
    }
    case 'call':
      return strong(expression.name.name.name);
    case 'field':
      return expression.field && strong(expression.field.name);
    case 'subscript':
    case 'collate':
      return candidate(expression.operand);
    case 'cast':
      return orWeak(expression.operand, expression.type.name);
    case 'case':
      return orWeak(expression.otherwise, 'case');
    case 'literal':
      return expression.type === 'national' ? { name: 'bpchar', strong: false } : undefined;
    case 'array':
    case 'row':
      return strong(expression.kind);
    case 'subquery':
      return strong(expression.form === 'scalar' ? firstName(expression.query) : expression.form);
    case 'binary':
      if (expression.operator === 'at time zone') return strong('timezone');
      return expression.operator === 'overlaps' ? strong('overlaps') : undefined;
    default:
      return undefined;
  }
}

function firstName(body: QueryBody): string {
  switch (body.kind) {
    case 'query':
      return firstName(body.body);
    case 'setOperation':
      return firstName(body.left);
    case 'values':
      return 'column1';
    case 'select': {
      const [item] = body.items;
      return item ? (item.alias?.name ?? outputName(item.expression)) : '?column?';
    }
  }
}
