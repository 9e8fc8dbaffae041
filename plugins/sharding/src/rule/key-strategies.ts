import type { ConfigPath, Definitions, GeneratedKey } from '@shardloom/spi';
import type { KeyGenerator } from '../generators/index.ts';
import { snowflake } from '../generators/snowflake.ts';
import type { Reading } from './reading.ts';
import type { KeyStrategyRule } from './schema.ts';

/** A strategy, with the path to it. */
interface Written extends KeyStrategyRule {
  readonly path: ConfigPath;
}

/** `path` is that of the table's own strategy. */
export type ReadKeyStrategy = (
  table: string,
  own: KeyStrategyRule | null | undefined,
  path: ConfigPath,
) => GeneratedKey | undefined;

export function keyStrategyReader(
  reading: Reading,
  generators: Definitions<KeyGenerator>,
): ReadKeyStrategy {
  const { rule, mistake, context } = reading;
  const named = namedStrategies(reading);
  const fallback: Written = {
    ...rule.defaultKeyGenerateStrategy,
    path: ['defaultKeyGenerateStrategy'],
  };

  return (table, own, path) => {
    const written = named.get(table.toLowerCase()) ?? (own ? { ...own, path } : undefined);
    const column = written?.column ?? fallback.column;
    if (column === undefined) {
      if (written) throw mistake(written.path, 'it needs a column');
      return undefined;
    }
    const { keyGeneratorName: name, path: at } = written?.keyGeneratorName ? written : fallback;
    const generate = name
      ? generators.get(name, [...at, 'keyGeneratorName'])
      : snowflake.create({}, mistake, context.folder, context.identity);
    return { column: column.toLowerCase(), generate };
  };
}

/** The entries of `keyGenerateStrategies`, by table in lower case. */
function namedStrategies({ rule, mistake, warn }: Reading): Map<string, Written> {
  const known = Object.keys({ ...rule.tables, ...rule.autoTables });
  const strategies = new Map<string, Written>();
  for (const [name, entry] of Object.entries(rule.keyGenerateStrategies ?? {})) {
    const path = ['keyGenerateStrategies', name];
    const { keyGenerateType = 'column', logicTable: word, keyGenerateColumn: column } = entry;
    const type = keyGenerateType.toLowerCase();
    if (type === 'sequence') {
      warn(path, 'Shardloom generates keys only for columns, so it has no effect');
      continue;
    }
    if (type !== 'column')
      throw mistake([...path, 'keyGenerateType'], 'expected column or sequence');
    if (!word || !column) throw mistake(path, 'it needs a logicTable and a keyGenerateColumn');
    const table = word.toLowerCase();
    if (!known.some((each) => each.toLowerCase() === table))
      warn(path, `"${word}" is not a sharded table, so it has no effect`, { word, known });
    if (strategies.has(table)) throw mistake(path, `"${word}" already has a generated column`);
    strategies.set(table, { column, keyGeneratorName: entry.keyGeneratorName, path });
  }
  return strategies;
}
