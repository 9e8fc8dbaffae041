import type { Expression } from '@shardloom/ast';
import type { Semantics } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { asksOfClient } from '../databases/facts.ts';
import { sortKeys } from '../rows/sort-keys.ts';
import { countType, keyReader } from '../schema/keys.ts';
import { variableUse } from '../settings/use.ts';
import { classify } from './classify.ts';

const aggregates = new Map<string, ReturnType<Semantics['aggregate']>>([
  ['count', 'sum'],
  ['sum', 'sum'],
  ['avg', 'avg'],
  ['min', 'min'],
  ['max', 'max'],
]);

const keptState = /\b(get_lock|create\s+(or\s+replace\s+)?temporary|prepare)\b/i;

export const semantics: Semantics = {
  outputName: (expression) => (expression.kind === 'column' ? expression.name.name : ''),
  namedByText: ({ kind }: Expression) => kind !== 'column' && kind !== 'star',
  names: {
    aliasesInHaving: true,
    callsByDot: false,
    outerSideFirst: true,
    boundPositions: true,
    dropsPlus: true,
    partsIgnoreCase: true,
    proposedRow: undefined,
  },
  havingGroups: false,
  // MariaDB promises it. MySQL 8 promises no order, so this one will do there too.
  sortsGroups: true,
  storesByKey: true,
  sortKeys,
  hidesDigits(node) {
    if (node.kind === 'binary' && node.operator === '/') return true;
    if (node.kind === 'cast') return false;
    if (node.kind !== 'call') return undefined;
    const { name } = node.name.name;
    if (name === 'avg') return true;
    return /^(round|truncate|floor|ceil(ing)?)$/.test(name) ? false : undefined;
  },
  givesPlainText(node) {
    if (node.kind === 'binary') return node.operator === '->>';
    if (node.kind === 'cast') return node.type.name === 'char';
    return (
      node.kind === 'call' && /^(concat(_ws)?|json_unquote|lower|upper)$/.test(node.name.name.name)
    );
  },
  isSeeded: ({ name, args }) => name.name.name === 'rand' && args.length > 0,
  asksOfClient,
  nullsSortFirst: true,
  aggregate: (name) => aggregates.get(name),
  orderInsensitive: (name) => aggregates.has(name) || /^bit_(and|or|xor)$/.test(name),
  systemColumn: () => undefined,
  spellsNow: () => undefined,
  declaredType({ name }) {
    if (/^((var)?char|(tiny|medium|long)?text)$/.test(name)) return 'text';
    if (name === 'serial') return 'serial';
    return /^(uuid|inet[46]|json)$/.test(name) ? 'disguised' : 'other';
  },
  countType,
  plansShowRows: true,
  writesPassSnapshot: true,
  keyReader,
  callEffect(name) {
    if (name !== 'lastval') return name === 'get_lock' ? 'pin' : undefined;
    throw new Refusal(
      'LASTVAL or PREVIOUS VALUE, which a pooled connection may have from another client',
      'Keep what NEXTVAL gives in a variable.',
    );
  },
  codePins: (code) => keptState.test(code),
  variableUse,
  classify,
};
