import type { FeatureContext, Guard, LogicalTable, RuleConfig, TableColumn } from '@shardloom/spi';
import { definitionsOf, mentions, readingOf } from '@shardloom/spi';
import { z } from 'zod';
import { maskAlgorithms, type Mask } from './algorithms.ts';

const name = z.string().trim().min(1);
const column = z.strictObject({ logicColumn: name.optional(), maskAlgorithm: name });
const props = z.record(z.string(), z.union([z.string(), z.array(z.string())]));

const schema = z.strictObject({
  tables: z
    .record(name, z.strictObject({ name: name.optional(), columns: z.record(name, column) }))
    .nullish(),
  maskAlgorithms: z.record(name, z.strictObject({ type: name, props: props.nullish() })).nullish(),
});

/** By table and then by column, in lower case. */
export type Rules = ReadonlyMap<string, ReadonlyMap<string, Mask>>;

export interface Masked {
  readonly table: LogicalTable;
  readonly column: TableColumn;
  readonly mask: Mask;
}

export function readRule(config: RuleConfig, context: FeatureContext): Rules {
  const reading = readingOf(config, schema, context);
  const algorithms = definitionsOf(reading, 'maskAlgorithms', maskAlgorithms);
  const rules = new Map<string, Map<string, Mask>>();
  for (const [table, { columns }] of Object.entries(reading.rule.tables ?? {})) {
    const masks = rules.get(table.toLowerCase()) ?? new Map<string, Mask>();
    rules.set(table.toLowerCase(), masks);
    for (const [each, { maskAlgorithm }] of Object.entries(columns)) {
      const path = ['tables', table, 'columns', each];
      if (masks.has(each.toLowerCase())) throw reading.mistake(path, 'it is listed twice');
      masks.set(each.toLowerCase(), algorithms.get(maskAlgorithm, [...path, 'maskAlgorithm']));
    }
  }
  algorithms.warnOfUnused();
  return rules;
}

export function faultsIn({ name, columns }: LogicalTable, rules: Rules): string[] {
  const names = columns.map((column) => (column.disguise?.column ?? column.name).toLowerCase());
  return [...(rules.get(name.toLowerCase())?.keys() ?? [])]
    .filter((masked) => !names.includes(masked))
    .map((masked) => `it has no column "${masked}" to mask`);
}

/** For a column that is computed from a masked one, whose own mask would hide the wrong part. */
const maskAll: Mask = () => '***';

/** Whether its formula or default reads a masked column. */
export function isDerived(column: TableColumn, masks: ReadonlyMap<string, Mask>): boolean {
  const formula = `${column.computed ? column.declaration : ''} ${column.default ?? ''}`;
  // Strings and functions name no column, but where a string with a backslash ends is not certain.
  const code = formula.includes('\\') ? formula : formula.replace(/'[^']*'(::\w+)?|\w+\(/g, ' ');
  return code.trim() !== '' && [...masks.keys()].some((each) => mentions(code, each));
}

export function guardOf(rules: Rules): Guard<Masked> {
  return {
    adjective: 'masked',
    secretOf(table, column) {
      const masks = rules.get(table.name.toLowerCase());
      if (!masks) return undefined;
      const mask =
        masks.get(column.name.toLowerCase()) ?? (isDerived(column, masks) ? maskAll : undefined);
      return mask && { table, column, mask };
    },
    nameOf: ({ table, column }) => `${table.name}.${column.name}`,
    alike: (one, other) => one.mask === other.mask,
  };
}
