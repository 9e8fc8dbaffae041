import type { Writing } from '@shardloom/spi';
import { noSettings } from '@shardloom/spi';
import { quoteName, quoteText } from './syntax.ts';

/** The built-in types that have casts for assignment, each with its id and its array's. */
const castable: readonly (readonly [name: string, id: number, array: number])[] = [
  ['bool', 16, 1000],
  ['char', 18, 1002],
  ['name', 19, 1003],
  ['int8', 20, 1016],
  ['int2', 21, 1005],
  ['int4', 23, 1007],
  ['text', 25, 1009],
  ['oid', 26, 1028],
  ['json', 114, 199],
  ['xml', 142, 143],
  ['cidr', 650, 651],
  ['float4', 700, 1021],
  ['float8', 701, 1022],
  ['macaddr8', 774, 775],
  ['money', 790, 791],
  ['macaddr', 829, 1040],
  ['inet', 869, 1041],
  ['bpchar', 1042, 1014],
  ['varchar', 1043, 1015],
  ['date', 1082, 1182],
  ['time', 1083, 1183],
  ['timestamp', 1114, 1115],
  ['timestamptz', 1184, 1185],
  ['interval', 1186, 1187],
  ['timetz', 1266, 1270],
  ['bit', 1560, 1561],
  ['varbit', 1562, 1563],
  ['numeric', 1700, 1231],
  ['uuid', 2950, 2951],
  ['jsonb', 3802, 3807],
];
const typeNames = new Map(
  castable.flatMap(([name, id, array]) => [
    [id, `pg_catalog.${quoteName(name)}`],
    [array, `pg_catalog.${quoteName(name)}[]`],
  ]),
);
const record = 2249;
const texts = [25, 1043];
const integers = [20, 21, 23];

export const writing: Writing = {
  readSettings: noSettings,
  constant({ type }, target, userType) {
    const untyped = (cell: Buffer): string => quoteText(cell.toString());
    if (integers.includes(type) && integers.includes(target.type.id)) return String;
    const toText = /^(text|varchar|bpchar)$/.test(target.type.name);
    // Any type without a cast of its own becomes text by way of its output.
    const asText = toText && (texts.includes(type) || !typeNames.has(type));
    if (type === target.type.id || type === record || asText) return untyped;
    const name = typeNames.get(type) ?? userType(type);
    if (name === undefined) return undefined;
    // COALESCE has home convert a sharding key, which could not be routed by as a bare cast.
    return (cell) => `COALESCE(CAST(${untyped(cell)} AS ${name}))`;
  },
  updated: (rows) => ({ kind: 'done', command: 'UPDATE', rows }),
  lockRows: (names, keepsRows) => `FOR ${keepsRows ? 'NO KEY ' : ''}UPDATE OF ${names.join(', ')}`,
  lockTable: (name) => `LOCK TABLE ${name} IN EXCLUSIVE MODE`,
  assignsInTurn: false,
};
