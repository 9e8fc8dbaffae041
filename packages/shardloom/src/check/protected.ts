import type { DatabaseView } from '@shardloom/kernel';
import { fault, note, type Finding } from './finding.ts';

/** A misspelt name in a rule leaves the column that was meant in the clear, and nothing else says so. */
export function checkProtected({ decorators, schema }: DatabaseView): Finding[] {
  const { sources, catalog } = schema.current;
  const existing = sources.get(catalog.home)?.tables ?? [];
  return decorators.flatMap((rule) =>
    [...(rule.confidential?.keys() ?? [])].flatMap((name) => {
      const tables = existing.filter((table) => table.name.toLowerCase() === name);
      if (tables.length === 0)
        return note(`${name}: a rule protects it, but there is no such table`);
      return tables.flatMap((table) =>
        (rule.faultsIn?.(catalog.table(table.schema, table.name, [])) ?? []).map((text) =>
          fault(`${table.name}: ${text}`),
        ),
      );
    }),
  );
}
