import type { Semantics } from '@shardloom/spi';
import { textOf } from '@shardloom/spi';
import { classify } from './classify.ts';
import { columnType, keyReader } from './keys.ts';
import { elementsOf } from './text-arrays.ts';
import { outputName } from './output-name.ts';
import { asksForDatabase, callEffect, codePins } from './routines.ts';

/** AND over booleans is their least, and OR their greatest. */
const aggregates = new Map<string, ReturnType<Semantics['aggregate']>>([
  ['count', 'sum'],
  ['sum', 'sum'],
  ['avg', 'avg'],
  ['min', 'min'],
  ['max', 'max'],
  ['bool_and', 'min'],
  ['every', 'min'],
  ['bool_or', 'max'],
]);

export const semantics: Semantics = {
  outputName,
  names: {
    aliasesInHaving: false,
    callsByDot: true,
    outerSideFirst: false,
    boundPositions: false,
    dropsPlus: false,
    partsIgnoreCase: false,
    proposedRow: 'excluded',
  },
  havingGroups: true,
  sortsGroups: false,
  asksOfClient: (name) => asksForDatabase.test(name),
  nullsSortFirst: false,
  aggregate: (name) => aggregates.get(name),
  orderInsensitive: (name) => aggregates.has(name),
  systemColumn(name) {
    if (name === 'ctid' || name === 'tableoid') return 'location';
    return /^[xc]m(in|ax)$/.test(name) ? 'history' : undefined;
  },
  spellsNow(type, operand) {
    if (!/^time(stamp)?(tz)?$/.test(type)) return undefined;
    if (operand.kind !== 'slot' && operand.kind !== 'parameter') return undefined;
    return (values) => /^[\s()]*now[\s()]*$/i.test(textOf(operand, values));
  },
  declaredType({ name, modifiers, arrayDimensions }) {
    if (arrayDimensions > 0) return 'other';
    if (['text', 'varchar', 'bpchar'].includes(name)) return 'text';
    if (/^(small|big)?serial[248]?$/.test(name)) return 'serial';
    if (/^reg(class|type|proc|procedure|namespace)$/.test(name)) return 'objectId';
    if (/^int[248]$/.test(name)) return 'integer';
    return name === 'numeric' && modifiers.length === 0 ? 'decimal' : 'other';
  },
  countType: columnType('int8', 20, -1, undefined),
  keyReader,
  elementsOf,
  callEffect,
  codePins,
  classify,
};
